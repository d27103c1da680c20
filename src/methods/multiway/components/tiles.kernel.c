#include "methods/multiway/components/tiles.h"

#include "numeric/vector_math.h"

double MW_KERNEL(mw_take_out_missing)(const double *from, size_t count, double *to,
                                      uint8_t *is_missing)
{
    enum { CHUNK = 2048 };
    mw_doubles sum = {0};
    for (size_t begin = 0; begin < count; begin += CHUNK) {
        const size_t end = MW_MIN(begin + CHUNK, count);
        for (size_t i = begin; i < end; i++)
            is_missing[i] = isnan(from[i]);
        for (size_t i = begin; i < end; i += MW_DOUBLE_LANES) {
            const mw_doubles x = mw_load_lanes(from + i, end - i, 0);
            const mw_doubles kept = mw_select_lanes((mw_words)(x >= -INFINITY), x, mw_spread(0));
            mw_store_lanes(to + i, end - i, kept);
            sum += kept;
        }
    }
    return mw_sum_lanes(sum, MW_DOUBLE_LANES);
}

/* All ones in the lanes of missing cells, of the `count` that are left in the row. */
static inline mw_words missing_lanes(const uint8_t *is_missing, size_t count)
{
    uint64_t bytes = 0;
    if (count >= MW_DOUBLE_LANES)
        memcpy(&bytes, is_missing, MW_DOUBLE_LANES);
    else
        for (size_t lane = 0; lane < count; lane++)
            ((uint8_t *)&bytes)[lane] = is_missing[lane];
    static const union {
        uint8_t byte[8][8];
        mw_words bits;
    } own_byte = {
        {{1}, {[1] = 1}, {[2] = 1}, {[3] = 1}, {[4] = 1}, {[5] = 1}, {[6] = 1}, {[7] = 1}}};
    return (mw_words)((own_byte.bits & bytes) != 0);
}

void MW_KERNEL(mw_fill_missing_cells)(double *values, const uint8_t *is_missing, size_t count,
                                      double filling)
{
    for (size_t i = 0; i < count; i += MW_DOUBLE_LANES)
        mw_store_lanes(values + i, count - i,
                       mw_select_lanes(missing_lanes(is_missing + i, count - i), mw_spread(filling),
                                       mw_load_lanes(values + i, count - i, 0)));
}

void MW_KERNEL(mw_read_observed)(mw_matrix x, const uint8_t *is_missing, mw_reading reading,
                                 mw_matrix tile)
{
    for (size_t i = 0; i < x.n_rows; i++)
        for (size_t j = 0; j < x.n_columns; j += MW_DOUBLE_LANES) {
            const size_t left = x.n_columns - j;
            const mw_doubles observed =
                reading == MW_READ_ONES ? mw_spread(1) : mw_load_lanes(mw_row(x, i) + j, left, 0);
            const mw_words missing = missing_lanes(is_missing + i * x.stride + j, left);
            mw_store_lanes(mw_row(tile, i) + j, left,
                           mw_select_lanes(missing, mw_spread(0), observed));
        }
}

void MW_KERNEL(mw_compare_tile)(mw_matrix x, const uint8_t *is_missing, mw_matrix model,
                                double *row_ss, double *column_ss)
{
    for (size_t i = 0; i < x.n_rows; i++) {
        mw_doubles sum = {0};
        for (size_t j = 0; j < x.n_columns; j += MW_DOUBLE_LANES) {
            const size_t left = x.n_columns - j;
            const mw_doubles fitted = mw_load_lanes(mw_row(model, i) + j, left, 0);
            mw_doubles value = mw_load_lanes(mw_row(x, i) + j, left, 0);
            __builtin_prefetch(mw_row(x, i) + x.n_rows * x.stride + j, 0, 2);
            if (is_missing) {
                value = mw_select_lanes(missing_lanes(is_missing + i * x.stride + j, left), fitted,
                                        value);
                mw_store_lanes(mw_row(x, i) + j, left, value);
            }
            const mw_doubles square = (value - fitted) * (value - fitted);
            sum += square;
            mw_store_lanes(column_ss + j, left, mw_load_lanes(column_ss + j, left, 0) + square);
        }
        row_ss[i] += mw_sum_lanes(sum, MW_DOUBLE_LANES);
    }
}
