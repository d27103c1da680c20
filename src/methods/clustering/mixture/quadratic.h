/* One pass over the data for classes in which a row's misfit is a sum of squared linear forms:
 * residuals from a regression, or whitened coordinates of a normal distribution. It assigns the
 * units to the classes, and gathers the weighted moments from which the classes are estimated
 * again. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

typedef struct mw_units {
    mw_matrix variables; /* a row for each variable, a column for each row of the data */
    size_t count;
    /* Unit u has the data's rows first_row[u] to first_row[u + 1] - 1; NULL if each has one. */
    const size_t *first_row;
} mw_units;

static inline size_t mw_first_row_of(const mw_units *units, size_t unit)
{
    return units->first_row ? units->first_row[unit] : unit;
}

typedef enum mw_membership_rule { MW_POSTERIOR, MW_FUZZY, MW_CRISP } mw_membership_rule;

typedef struct mw_quadratic_classes {
    size_t count;
    mw_matrix forms; /* equally many rows for each class, a column for each variable */
    mw_membership_rule rule;
    double fuzziness;
    /* For MW_POSTERIOR: a row's log density is its class's log_scale less half its misfit. */
    const double *log_shares, *log_scales;
} mw_quadratic_classes;

/* Sums under the memberships, which for MW_FUZZY are raised to the fuzziness. */
typedef struct mw_tally {
    double *loss;      /* -log-likelihood, or the weighted misfit */
    double *sizes;     /* of each class, in units */
    mw_matrix moments; /* each class's cross-products of the variables, one below the other */
} mw_tally;

static inline mw_matrix mw_moments_of(const mw_tally *tally, size_t class)
{
    const size_t n_variables = tally->moments.n_columns;
    return mw_rows(tally->moments, class * n_variables, (class + 1) * n_variables);
}

mw_status mw_new_tally(mw_run *run, const mw_units *units, size_t n_classes, mw_tally *tally);

mw_status mw_tally_classes(mw_run *run, const mw_units *units, const mw_quadratic_classes *classes,
                           const mw_tally *tally);

/* Makes the memberships, classes by units, and gives the loss that a tally would. */
mw_status mw_assign_units(mw_run *run, const mw_units *units, const mw_quadratic_classes *classes,
                          mw_matrix *memberships, double *loss);

/* A copy of `count` units drawn without replacement, or `units` itself if it has no more. */
mw_status mw_sample_units(mw_run *run, const mw_units *units, size_t count, mw_units *sample);

/* result[i] = offset + scale x the sum of the squared forms in column i of `variables`. */
MW_DECLARE_KERNEL(void, mw_sum_squared_forms,
                  (mw_matrix variables, mw_matrix forms, double offset, double scale,
                   double *result));

/* Sets `moments` to the variables' weighted cross-products, and returns the sum of the weights. */
MW_DECLARE_KERNEL(double, mw_weighted_moments,
                  (mw_matrix variables, const double *weights, mw_matrix moments));
