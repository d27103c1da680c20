/* Contiguous row-major matrices in single precision, for work where speed matters more than digits.
 */
#pragma once

#include "numeric/linalg.h"

/* A view; it owns nothing. */
typedef struct mw_float_matrix {
    size_t n_rows, n_columns;
    float *values;
} mw_float_matrix;

static inline float *mw_float_row(mw_float_matrix matrix, size_t row)
{
    return matrix.values + row * matrix.n_columns;
}

/* Its values are unset. */
mw_status mw_scratch_floats(mw_run *run, size_t n_rows, size_t n_columns, mw_float_matrix *matrix);

void mw_transpose_floats(mw_float_matrix from, mw_float_matrix to);

/* C = op(A) op(B), on this thread. No matrix may be empty. */
void mw_multiply_floats(mw_product form, mw_float_matrix a, mw_float_matrix b, mw_float_matrix c);

/* The same into new scratch, over the run's threads. `form` is MW_A_B or MW_A_BT. */
mw_status mw_product_of_floats(mw_run *run, mw_product form, mw_float_matrix a, mw_float_matrix b,
                               mw_float_matrix *c);
