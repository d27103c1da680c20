/* Cases as points: what `ward` and `kmeans` cluster. */
#pragma once

#include "core/result.h"
#include "methods/clustering/centres/points.h"

/* How a row of the input became a point. A saved model holds this number. */
typedef enum mw_case_form {
    MW_CASES_AS_VALUES,
    MW_CASES_AS_ROW_PROFILES,
    MW_CASES_BY_DISTANCES,
    MW_CASES_BY_SQUARED_DISTANCES,
    MW_CASES_AS_COLUMN_PROFILES,
    MW_CASES_BY_SIMILARITIES,
} mw_case_form;

typedef struct mw_cases {
    const char *source;
    mw_case_form form;
    mw_mode units;
    mw_labels variables; /* the points' columns */
    mw_points points;
    double *scale;         /* by which each variable's values, or shares, were multiplied */
    const mw_frame *frame; /* if it has a row for each unit */

    /* Set by mw_finish_cases. */
    const double *frequencies; /* the weights, if there are any and they are whole numbers */
    double n_cases;
    mw_centres all; /* its loss is the total sum of squares */
} mw_cases;

static inline bool mw_are_profiles(const mw_cases *cases)
{
    return cases->form == MW_CASES_AS_ROW_PROFILES || cases->form == MW_CASES_AS_COLUMN_PROFILES;
}

/* The frame's variables as coordinates. It warns if one carries most of the variance, which has
 * other consequences for a method that `learns_weights` for them. */
mw_status mw_take_cases(mw_run *run, const mw_frame *frame, bool standardise, bool learns_weights,
                        mw_cases *cases);

/* For variables that are used as given: warns if one carries most of the total variance. */
mw_status mw_warn_of_dominance(mw_run *run, mw_labels variables, const double *variances,
                               double total);

/* For cases that were made another way. Fails unless two of them differ. */
mw_status mw_finish_cases(mw_run *run, mw_cases *cases);

/* `to` may be `from`. */
void mw_scale_columns(mw_matrix from, const double *scale, mw_matrix to);

/* Divides each row of the frame's counts by its total, in new memory. Fails at a negative cell and
 * at a row of zeros. `totals` may be NULL. */
mw_status mw_take_row_shares(mw_run *run, const mw_frame *frame, mw_matrix *shares, double *totals);

/* Fails at a negative cell, which "cannot be" `what`. */
mw_status mw_refuse_negative_cells(mw_run *run, const mw_frame *frame, const char *what);
