#include "numeric/sparse.h"

#include "numeric/vector_math.h"

/* The usual two dimensions get a register of their own: a masked store would stall the next load
 * of a neighbouring row. */
typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));

void MW_KERNEL(mw_gather_rows)(mw_stored x, size_t begin, size_t end, mw_matrix b, mw_matrix c)
{
    for (size_t i = begin; i < end; i++) {
        const int64_t first = x.row_start[i], last = x.row_start[i + 1];
        for (size_t k = 0; k < c.n_columns; k += MW_DOUBLE_LANES) {
            const size_t width = c.n_columns - k;
            if (width == 2) {
                pair sum = {0};
                for (int64_t at = first; at < last; at++)
                    sum += x.values[at] * *(const pair *)(mw_row(b, (size_t)x.column[at]) + k);
                *(pair *)(mw_row(c, i - begin) + k) = sum;
                continue;
            }
            mw_doubles sum = {0};
            for (int64_t at = first; at < last; at++)
                sum += x.values[at] * mw_load_lanes(mw_row(b, (size_t)x.column[at]) + k, width, 0);
            mw_store_lanes(mw_row(c, i - begin) + k, width, sum);
        }
    }
}

void MW_KERNEL(mw_scatter_rows)(mw_stored x, size_t begin, size_t end, mw_matrix b, mw_matrix c)
{
    for (size_t i = begin; i < end; i++) {
        const int64_t first = x.row_start[i], last = x.row_start[i + 1];
        for (size_t k = 0; k < c.n_columns; k += MW_DOUBLE_LANES) {
            const size_t width = c.n_columns - k;
            if (width == 2) {
                const pair factors = *(const pair *)(mw_row(b, i - begin) + k);
                for (int64_t at = first; at < last; at++)
                    *(pair *)(mw_row(c, (size_t)x.column[at]) + k) += x.values[at] * factors;
                continue;
            }
            const mw_doubles factors = mw_load_lanes(mw_row(b, i - begin) + k, width, 0);
            for (int64_t at = first; at < last; at++) {
                double *sums = mw_row(c, (size_t)x.column[at]) + k;
                mw_store_lanes(sums, width, mw_load_lanes(sums, width, 0) + x.values[at] * factors);
            }
        }
    }
}
