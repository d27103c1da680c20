/* The leading singular triplets of a dense or sparse matrix. A small one goes to LAPACK, one with a
 * short side through its Gram matrix, and any other through block Lanczos. The last two are blind
 * below 1e-8 of the largest value, and need memory in proportion to the stored cells. */
#pragma once

#include "numeric/sparse.h"

/* diag(row_scale) X diag(column_scale) - left right', which is never formed if X is large. Either
 * pair of vectors may be NULL. */
typedef struct mw_operand {
    mw_stored x;
    const double *row_scale, *column_scale;
    const double *left, *right;
} mw_operand;

typedef struct mw_triplets {
    /* A column for each triplet, contiguous. The largest element of each v is positive. */
    mw_matrix u, v;
    double *values;       /* largest first */
    size_t n_values;      /* all of them where that costs little, and otherwise those asked for */
    double fourth_powers; /* the sum of those of all values; NaN if Lanczos was used */
} mw_triplets;

/* `count` is from 1 to the shorter side. */
mw_status mw_leading_triplets(mw_run *run, const mw_operand *a, size_t count,
                              mw_triplets *triplets);
