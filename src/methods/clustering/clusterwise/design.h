/* The regression's variables, from a table. */
#pragma once

#include "core/frame.h"
#include "methods/clustering/mixture/quadratic.h"

/* A categorical predictor: an indicator for each level but the first. */
typedef struct mw_regression_factor {
    const mw_column *column;
    mw_labels levels;
    int32_t *codes;
} mw_regression_factor;

typedef struct mw_regression_table {
    mw_frame frame;
    mw_column target; /* without numbers if the table has none */
    mw_labels factor_names;
    mw_regression_factor *factors;
    mw_labels terms; /* the intercept, the numeric predictors, the indicators */
} mw_regression_table;

typedef struct mw_regression_design {
    mw_units units; /* its variables are the terms and then the target */
    mw_labels unit_labels;
    /* The rows that are used, in the table's order: their labels, and their columns in `units`. */
    mw_labels row_labels;
    size_t *place;
} mw_regression_design;

/* `factors` is the option's list. While predicting, the fitted model names the predictors. */
mw_status mw_read_regression_table(mw_run *run, const mw_data *data, const char *factors,
                                   mw_regression_table *table);

/* Saves what mw_read_regression_table needs while predicting. */
mw_status mw_save_regression_terms(mw_run *run, const mw_regression_table *table);

/* Takes the complete rows, gathered by group if there are groups. With `predictors_only`, the
 * target and the groups are ignored. */
mw_status mw_build_regression_design(mw_run *run, const mw_regression_table *table,
                                     bool predictors_only, mw_regression_design *design);

/* Makes the terms orthonormal, and the target its residual from their one regression, scaled to a
 * mean square of 1. The new variables are `transform` times the old. Fails if they are collinear.
 */
mw_status mw_whiten_regression_design(mw_run *run, const mw_regression_table *table,
                                      mw_regression_design *design, mw_matrix *transform);
