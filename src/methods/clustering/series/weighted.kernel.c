#include "methods/clustering/series/weighted.h"

#include "numeric/vector_math.h"

void MW_KERNEL(mw_fill_rows)(mw_matrix from, mw_matrix values)
{
    for (size_t k = 0; k < values.n_rows; k++) {
        const mw_doubles first = mw_spread(*mw_row(from, k));
        for (size_t i = 0; i < values.n_columns; i += MW_DOUBLE_LANES)
            mw_store_lanes(mw_row(values, k) + i, values.n_columns - i, first);
    }
}

double MW_KERNEL(mw_sum_memberships)(const double *memberships, size_t count)
{
    mw_doubles sum = {0};
    for (size_t i = 0; i < count; i += MW_DOUBLE_LANES)
        sum += mw_load_lanes(memberships + i, count - i, 0);
    return mw_sum_lanes(sum, MW_DOUBLE_LANES);
}

void MW_KERNEL(mw_find_column_maxima)(mw_matrix values, double *maxima)
{
    for (size_t i = 0; i < values.n_columns; i += MW_DOUBLE_LANES) {
        const size_t left = values.n_columns - i;
        mw_doubles largest = mw_load_lanes(values.values + i, left, 0);
        for (size_t k = 1; k < values.n_rows; k++)
            largest = mw_larger_lanes(largest, mw_load_lanes(mw_row(values, k) + i, left, 0));
        mw_store_lanes(maxima + i, left, largest);
    }
}

double MW_KERNEL(mw_weigh_log_densities)(const double *weights, const double *log_densities,
                                         const double *memberships, size_t count)
{
    mw_doubles sum = {0};
    for (size_t i = 0; i < count; i += MW_DOUBLE_LANES)
        sum += mw_load_lanes(weights + i, count - i, 0) *
               (mw_load_lanes(log_densities + i, count - i, 0) -
                mw_log_lanes(mw_load_lanes(memberships + i, count - i, 1)));
    return mw_sum_lanes(sum, MW_DOUBLE_LANES);
}

double MW_KERNEL(mw_weigh_memberships)(const double *weights, double *memberships, size_t count)
{
    mw_doubles size = {0};
    for (size_t i = 0; i < count; i += MW_DOUBLE_LANES) {
        const mw_doubles weight = mw_load_lanes(weights + i, count - i, 0);
        const mw_doubles membership = mw_load_lanes(memberships + i, count - i, 0);
        size += mw_select_lanes((mw_words)(weight > 0), membership, mw_spread(0));
        mw_store_lanes(memberships + i, count - i, membership * weight);
    }
    return mw_sum_lanes(size, MW_DOUBLE_LANES);
}
