/* Matrices that may be dense or sparse, behind one set of calls. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* Compressed rows, which name no column twice; or, without `row_start`, all cells row by row. It
 * owns nothing. */
typedef struct mw_stored {
    size_t n_rows, n_columns;
    const double *values;
    const int64_t *row_start;
    const int32_t *column;
} mw_stored;

/* Row i holds values[mw_row_start(x, i)] up to the next row's start. */
static inline size_t mw_row_start(mw_stored x, size_t row)
{
    return x.row_start ? (size_t)x.row_start[row] : row * x.n_columns;
}

static inline size_t mw_column_at(mw_stored x, size_t row, size_t at)
{
    return x.row_start ? (size_t)x.column[at] : at - row * x.n_columns;
}

static inline size_t mw_count_stored(mw_stored x)
{
    return mw_row_start(x, x.n_rows);
}

/* Rows to a block, for a loop whose blocks each hold sums for all columns. */
static inline size_t mw_block_of_rows(size_t n_rows, size_t n_columns, size_t n_values)
{
    return n_rows / MW_MIN(8, n_values / (20000 + 8 * n_columns) + 1) + 1;
}

static inline size_t mw_stored_block(mw_stored x)
{
    return mw_block_of_rows(x.n_rows, x.n_columns, mw_count_stored(x));
}

/* Into new scratch, stored as X is. */
mw_status mw_transpose_stored(mw_run *run, mw_stored x, mw_stored *transposed);

/* C = op(X) B over the run's threads, for `form` MW_A_B or MW_AT_B. C is contiguous. */
mw_status mw_multiply_stored(mw_run *run, mw_product form, mw_stored x, mw_matrix b, mw_matrix c);

/* The same on this thread for X's rows `begin` to `end` - 1, of which C (for MW_A_B) or B has just
 * those. MW_AT_B adds to C. */
void mw_multiply_some_rows(const mw_run *run, mw_product form, mw_stored x, size_t begin,
                           size_t end, mw_matrix b, mw_matrix c);

/* Its kernels for a sparse X. */
MW_DECLARE_KERNEL(void, mw_gather_rows,
                  (mw_stored x, size_t begin, size_t end, mw_matrix b, mw_matrix c));
MW_DECLARE_KERNEL(void, mw_scatter_rows,
                  (mw_stored x, size_t begin, size_t end, mw_matrix b, mw_matrix c));
