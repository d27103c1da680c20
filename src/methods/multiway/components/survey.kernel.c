#include "methods/multiway/components/survey.h"

#include "numeric/vector_math.h"

enum { N_VECTORS = MW_SURVEY_WIDTH / MW_DOUBLE_LANES, ROWS_AT_ONCE = 4 };

void MW_KERNEL(mw_survey_columns)(mw_matrix block, double *sums)
{
    const mw_doubles zero = {0}, one = mw_spread(1);
    mw_doubles totals[N_VECTORS] = {0}, counts[N_VECTORS] = {0}, total_ss = zero;
    for (size_t first = 0; first < block.n_rows; first += ROWS_AT_ONCE)
        for (size_t j = 0, v = 0; j < block.n_columns; j += MW_DOUBLE_LANES, v++) {
            mw_doubles total = zero, count = zero, squares = zero;
            for (size_t i = first; i < MW_MIN(first + ROWS_AT_ONCE, block.n_rows); i++) {
                const double *cells = mw_row(block, i) + j;
                __builtin_prefetch(cells + ROWS_AT_ONCE * block.stride);
                const mw_doubles given = mw_load_lanes(cells, block.n_columns - j, NAN);
                const mw_words is_observed = (mw_words)(given >= -INFINITY);
                const mw_doubles value = mw_select_lanes(is_observed, given, zero);
                total += value;
                squares += value * value;
                count += mw_select_lanes(is_observed, one, zero);
            }
            totals[v] += total;
            counts[v] += count;
            total_ss += squares;
        }
    mw_doubles means_ss = zero, n_observed = zero;
    for (size_t v = 0; v * MW_DOUBLE_LANES < block.n_columns; v++) {
        means_ss += totals[v] * totals[v] / mw_larger_lanes(counts[v], one);
        n_observed += counts[v];
    }
    sums[MW_SURVEY_TOTAL_SS] += mw_sum_lanes(total_ss, MW_DOUBLE_LANES);
    sums[MW_SURVEY_MEANS_SS] += mw_sum_lanes(means_ss, MW_DOUBLE_LANES);
    sums[MW_SURVEY_OBSERVED] += mw_sum_lanes(n_observed, MW_DOUBLE_LANES);
}
