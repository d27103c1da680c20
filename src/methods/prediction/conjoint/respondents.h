/* The sampler's passes over the respondents, several at a time. For a respondent in class t, the
 * part-worths have the posterior precision P = X'X / sigma^2 + H_t^-1, and the mean
 * P^-1 (X'y / sigma^2 + H_t^-1 mu_t). */
#pragma once

#include "methods/prediction/conjoint/panel.h"
#include "numeric/kernel.h"

/* A population is a matrix with a row for each class: its share, log det H^-1, the error variance
 * (alike in all rows), mu, and H^-1. */
enum { MW_CLASS_SHARE, MW_CLASS_LOG_DET, MW_CLASS_VARIANCE, MW_CLASS_MEAN };

static inline size_t mw_population_width(size_t n_terms)
{
    return MW_CLASS_MEAN + n_terms + n_terms * n_terms;
}

/* Sums over each class's members: a row for each class, of a count, a vector and a matrix. */
enum { MW_SUM_COUNT, MW_SUM_VECTOR };

static inline size_t mw_sums_width(size_t n_terms)
{
    return MW_SUM_VECTOR + n_terms + n_terms * n_terms;
}

typedef struct mw_pass {
    const mw_conjoint_panel *panel;
    mw_matrix population;
    double *workspace; /* of mw_pass_workspace doubles */
    /* For the two that draw. */
    mw_random *random;
    double *classes; /* at each place; -1 in the padding */
    mw_matrix sums;
} mw_pass;

static inline size_t mw_pass_workspace(size_t n_terms, size_t n_classes)
{
    return MW_PANEL_LANES * 2 * (n_classes + 1) * (n_terms + 2) * (n_terms + 2);
}

/* Step 1, with the part-worths integrated out. Sums P^-1 X'y / sigma^2 and P^-1, for step 3.
 * Returns the log-likelihood. */
MW_DECLARE_KERNEL(double, mw_draw_classes, (const mw_pass *pass));

/* Step 4. Sums (beta - mu)(beta - mu)', for step 5. Returns the residual sum of squares. */
MW_DECLARE_KERNEL(double, mw_draw_partworths, (const mw_pass *pass));

/* Rows of classes and of terms, with a column for each place. */
typedef struct mw_expectations {
    mw_matrix memberships, coefficients;
    double *log_likelihoods;
} mw_expectations;

/* For the places from `begin`, a multiple of MW_PANEL_LANES, to `end`: adds the
 * expected memberships and coefficients, and sets the log-likelihoods. */
MW_DECLARE_KERNEL(void, mw_add_expectations,
                  (const mw_pass *pass, size_t begin, size_t end, const mw_expectations *totals));
