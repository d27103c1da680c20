#include "methods/clustering/series/statistics.h"

#include "numeric/vector_math.h"

enum { TILE = MW_VECTOR_BYTES == 64 ? 4 : 3 }; /* as the registers allow */

static inline __attribute__((always_inline)) void add_lanes(const double *const a[TILE],
                                                            const double *const b[TILE],
                                                            size_t first, size_t count,
                                                            mw_doubles sums[TILE][TILE])
{
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE; i++)
#pragma GCC unroll 4
        for (size_t j = 0; j < TILE; j++)
            sums[i][j] +=
                mw_load_lanes(a[i] + first, count, 0) * mw_load_lanes(b[j] + first, count, 0);
}

/* Rows beyond the last repeat it. */
static void add_tile(mw_matrix a, mw_matrix b, mw_matrix c)
{
    const double *a_rows[TILE], *b_rows[TILE];
    mw_doubles sums[TILE][TILE] = {0};
    for (size_t r = 0; r < TILE; r++) {
        a_rows[r] = mw_row(a, MW_MIN(r, a.n_rows - 1));
        b_rows[r] = mw_row(b, MW_MIN(r, b.n_rows - 1));
    }
    size_t first = 0;
    for (; first + MW_DOUBLE_LANES <= a.n_columns; first += MW_DOUBLE_LANES)
        add_lanes(a_rows, b_rows, first, MW_DOUBLE_LANES, sums);
    add_lanes(a_rows, b_rows, first, a.n_columns - first, sums);
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE; i++)
#pragma GCC unroll 4
        for (size_t j = 0; j < TILE; j++)
            if (i < a.n_rows && j < b.n_rows)
                mw_row(c, i)[j] += mw_sum_lanes(sums[i][j], MW_DOUBLE_LANES);
}

void MW_KERNEL(mw_add_row_products)(mw_matrix a, mw_matrix b, mw_matrix c)
{
    for (size_t j = 0; j < b.n_rows; j += TILE)
        for (size_t i = 0; i < a.n_rows; i += TILE)
            add_tile(mw_rows(a, i, a.n_rows), mw_rows(b, j, b.n_rows),
                     mw_columns(mw_rows(c, i, c.n_rows), j, c.n_columns));
}
