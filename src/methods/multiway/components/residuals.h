/* Setting a model against the array, cell by cell, without ever holding all of its values. */
#pragma once

#include "methods/multiway/components/cells.h"

/* A model's values as the product of two matrices; the rows of `left` are the modes before `split`.
 */
typedef struct mw_expansion {
    int split;
    mw_matrix left, right;
} mw_expansion;

typedef struct mw_residuals {
    double loss;
    double *by_row, *by_column; /* sums of squares, for the expansion's split */
} mw_residuals;

/* Also gives the missing cells the model's values. */
mw_status mw_find_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                            mw_residuals *residuals);

/* The residual sum of squares of each level of a mode. */
mw_status mw_residuals_by_level(mw_run *run, const mw_cells *x, int split,
                                const mw_residuals *residuals, int mode, double **sums);
