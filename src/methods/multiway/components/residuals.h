/* Setting a model against the array, cell by cell, without ever holding all of its values. */
#pragma once

#include "methods/multiway/components/cells.h"

/* A model's values as the product of two matrices. The rows of `left` are the modes from `first` to
 * `split` - 1. Each cell of the modes before them is a slab, with its own rows of `right`. */
typedef struct mw_expansion {
    int split;
    mw_matrix left, right;
    int first;
} mw_expansion;

static inline size_t mw_count_slabs(const mw_expansion *model)
{
    return model->right.n_rows / model->left.n_columns;
}

static inline mw_matrix mw_right_of_slab(const mw_expansion *model, size_t slab)
{
    return mw_rows(model->right, slab * model->left.n_columns, (slab + 1) * model->left.n_columns);
}

typedef struct mw_residuals {
    double loss;
    double *by_row, *by_column; /* sums of squares: of `left`, and of each slab's columns */
} mw_residuals;

/* Also gives the missing cells the model's values. */
mw_status mw_find_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                            mw_residuals *residuals);

/* What a result needs of them. */
typedef struct mw_level_residuals {
    double loss;
    double *by_level[MW_MAX_MODES]; /* sums of squares */
} mw_level_residuals;

mw_status mw_sum_level_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                                 mw_level_residuals *levels);
