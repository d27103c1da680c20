/* Dense linear algebra on row-major matrices, through a private single-threaded OpenBLAS. */
#pragma once

#include "core/run.h"

/* A view; it owns nothing. */
typedef struct mw_matrix {
    size_t n_rows, n_columns;
    size_t stride; /* from one row to the next */
    double *values;
} mw_matrix;

/* Constness is the callee's promise: functions say which matrices they write. */
static inline mw_matrix mw_matrix_view(const double *values, size_t n_rows, size_t n_columns)
{
    return (mw_matrix){n_rows, n_columns, n_columns, (double *)values};
}

static inline double *mw_row(mw_matrix matrix, size_t row)
{
    return matrix.values + row * matrix.stride;
}

static inline mw_matrix mw_rows(mw_matrix matrix, size_t begin, size_t end)
{
    return (mw_matrix){end - begin, matrix.n_columns, matrix.stride, mw_row(matrix, begin)};
}

static inline mw_matrix mw_columns(mw_matrix matrix, size_t begin, size_t end)
{
    return (mw_matrix){matrix.n_rows, end - begin, matrix.stride, matrix.values + begin};
}

/* Zeroed and contiguous. */
mw_status mw_scratch_matrix(mw_run *run, size_t n_rows, size_t n_columns, mw_matrix *matrix);

mw_status mw_scratch_identity(mw_run *run, size_t size, mw_matrix *identity);

/* Contiguous. */
mw_status mw_scratch_copy(mw_run *run, mw_matrix from, mw_matrix *copy);

void mw_copy_matrix(mw_matrix from, mw_matrix to);
void mw_transpose(mw_matrix from, mw_matrix to);

double mw_dot(const double *a, const double *b, size_t count);

/* y += factor x. */
void mw_add_multiple(double factor, const double *x, double *y, size_t count);

typedef enum mw_product { MW_A_B, MW_AT_B, MW_A_BT, MW_AT_BT } mw_product;

/* C = alpha op(A) op(B) + beta C, on this thread. */
void mw_multiply_add(mw_product form, double alpha, mw_matrix a, mw_matrix b, double beta,
                     mw_matrix c);

static inline void mw_multiply(mw_product form, mw_matrix a, mw_matrix b, mw_matrix c)
{
    mw_multiply_add(form, 1.0, a, b, 0.0, c);
}

/* C = op(A) op(B), in fixed blocks over the run's threads. */
mw_status mw_multiply_in_parallel(mw_run *run, mw_product form, mw_matrix a, mw_matrix b,
                                  mw_matrix c);

/* The same with another routine, which sets its C from the parts of A and B that it is given. */
typedef void (*mw_multiplier)(const mw_run *run, const void *context, mw_product form, mw_matrix a,
                              mw_matrix b, mw_matrix c);
mw_status mw_divide_product(mw_run *run, mw_multiplier multiply, const void *context,
                            mw_product form, mw_matrix a, mw_matrix b, mw_matrix c);

/* A'A and AA', with both triangles filled. */
void mw_gram_of_columns(mw_matrix a, mw_matrix gram);
void mw_gram_of_rows(mw_matrix a, mw_matrix gram);

/* The `vectors.n_rows` largest eigenvalues of symmetric A, largest first, with their vectors as
 * rows. A is overwritten. */
mw_status mw_symmetric_eigen(mw_run *run, mw_matrix a, double *values, mw_matrix vectors);

/* The thin decomposition A = U diag(values) Vt, of min(rows, columns) terms. A is overwritten. */
mw_status mw_svd(mw_run *run, mw_matrix a, mw_matrix u, double *values, mw_matrix vt);

/* Sets the columns of V, no more than A has, to A's leading right singular
 * vectors. It works on the smaller Gram matrix: quick, but blind below 1e-8 of the largest. */
mw_status mw_leading_vectors(mw_run *run, mw_matrix a, mw_matrix v);

/* Replaces the columns of A, which are no more than its rows, by an orthonormal basis. */
mw_status mw_orthonormalise_columns(mw_run *run, mw_matrix a);

/* Replaces A = U diag(values) Vt by U Vt, the nearest matrix with orthonormal columns (or rows). */
mw_status mw_nearest_orthonormal(mw_run *run, mw_matrix a);

/* Replaces the lower triangle of symmetric A by L, where A = LL'. False if A is not positive
 * definite. */
bool mw_cholesky(mw_matrix a);

/* Replaces symmetric A by the lower triangular W with W A W' = I. False as for mw_cholesky. */
bool mw_whitening(mw_matrix a);

/* Replaces each row b of B by the x with LL'x = b. */
void mw_cholesky_solve(mw_matrix l, mw_matrix b);

/* Replaces B by B G^+, for a positive semidefinite G. */
mw_status mw_solve_gram(mw_run *run, mw_matrix gram, mw_matrix b);
