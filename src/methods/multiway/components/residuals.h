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

/* What a result needs of them, which outlasts the far larger expansion. */
typedef struct mw_level_residuals {
    double loss;
    double *by_level[MW_MAX_MODES]; /* sums of squares */
} mw_level_residuals;

mw_status mw_new_level_residuals(mw_run *run, const mw_cells *x, mw_level_residuals *levels);
mw_status mw_sum_level_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                                 mw_level_residuals *levels);
