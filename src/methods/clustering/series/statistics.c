#include "methods/clustering/series/statistics.h"

/* So that the weights stay in the cache while the statistics pass. */
enum { SERIES_PER_BLOCK = 2048 };

mw_status mw_lay_out_statistics(mw_run *run, mw_matrix *statistics)
{
    const mw_matrix by_series = *statistics;
    MW_TRY(mw_scratch_matrix(run, by_series.n_columns, by_series.n_rows, statistics));
    mw_transpose(by_series, *statistics);
    mw_release(run, by_series.values);
    return MW_OK;
}

mw_status mw_sum_statistics(mw_run *run, mw_matrix weights, mw_matrix statistics, mw_matrix *sums)
{
    MW_TRY(mw_scratch_matrix(run, weights.n_rows, statistics.n_rows, sums));
    for (size_t begin = 0; begin < weights.n_columns; begin += SERIES_PER_BLOCK) {
        const size_t end = MW_MIN(begin + SERIES_PER_BLOCK, weights.n_columns);
        MW_DISPATCH(run, mw_add_row_products)
        (mw_columns(weights, begin, end), mw_columns(statistics, begin, end), *sums);
    }
    return MW_OK;
}
