/* A few leading eigenpairs of a large symmetric matrix, by block Lanczos with thick restarts.
 * Vectors are right to 1e-10, or to 1e-14 over the relative gap to the next eigenvalue. */
#pragma once

#include "numeric/linalg.h"

/* The `vectors.n_columns` eigenvalues of symmetric A that are most positive, largest first, with
 * their vectors as columns. A has both triangles filled, and is left unchanged. */
mw_status mw_leading_eigen(mw_run *run, mw_matrix a, double *values, mw_matrix vectors);

/* The same after ten steps: right for eigenvalues that stand out, and otherwise some mixture of
 * leading vectors. */
mw_status mw_rough_leading_eigen(mw_run *run, mw_matrix a, double *values, mw_matrix vectors);

typedef struct mw_symmetric_operator {
    /* Y = A X, for contiguous X and Y of a few columns. Its scratch is freed afterwards. */
    mw_status (*apply)(mw_run *run, const void *context, mw_matrix x, mw_matrix y);
    const void *context;
} mw_symmetric_operator;

/* The same for a matrix that is known only by its products. */
mw_status mw_leading_eigen_of(mw_run *run, mw_symmetric_operator a, double *values,
                              mw_matrix vectors);
