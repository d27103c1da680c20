#include "methods/multiway/components/survey.h"

#include "numeric/vector_math.h"

enum { ROWS_AT_ONCE = 4 };

double MW_KERNEL(mw_survey_columns)(mw_matrix block, double *totals, double *counts)
{
    const mw_doubles zero = {0}, one = mw_spread(1);
    mw_doubles total_ss = zero;
    for (size_t first = 0; first < block.n_rows; first += ROWS_AT_ONCE)
        for (size_t j = 0; j < block.n_columns; j += MW_DOUBLE_LANES) {
            const size_t left = block.n_columns - j;
            mw_doubles total = zero, count = zero, squares = zero;
            for (size_t i = first; i < MW_MIN(first + ROWS_AT_ONCE, block.n_rows); i++) {
                const double *cells = mw_row(block, i) + j;
                __builtin_prefetch(cells + ROWS_AT_ONCE * block.stride);
                const mw_doubles given = mw_load_lanes(cells, left, NAN);
                const mw_words is_observed = (mw_words)(given >= -INFINITY);
                const mw_doubles value = mw_select_lanes(is_observed, given, zero);
                total += value;
                squares += value * value;
                count += mw_select_lanes(is_observed, one, zero);
            }
            mw_store_lanes(totals + j, left, mw_load_lanes(totals + j, left, 0) + total);
            mw_store_lanes(counts + j, left, mw_load_lanes(counts + j, left, 0) + count);
            total_ss += squares;
        }
    return mw_sum_lanes(total_ss, MW_DOUBLE_LANES);
}
