/* Plain loops over rows, which gain from wide registers. */
#include "methods/multiway/tsom/kernels.h"

#include "numeric/vector_math.h"

enum { ROWS_AHEAD = 8, CACHE_LINE_FLOATS = 16 };

static const double NEGLIGIBLE = 1e-15;

static void prefetch_row(mw_float_matrix matrix, size_t row)
{
    for (size_t j = 0; j < matrix.n_columns; j += CACHE_LINE_FLOATS)
        __builtin_prefetch(mw_float_row(matrix, row) + j);
}

/* Four rows at a time are added in single precision, which is quicker and loses next to nothing. */
void MW_KERNEL(mw_tsom_sum_rows)(mw_float_matrix matrix, const int32_t *rows, size_t count,
                                 double *sum)
{
    memset(sum, 0, matrix.n_columns * sizeof *sum);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const float *four[4];
        for (size_t k = 0; k < 4; k++) {
            four[k] = mw_float_row(matrix, (size_t)rows[i + k]);
            prefetch_row(matrix, (size_t)rows[MW_MIN(i + k + ROWS_AHEAD, count - 1)]);
        }
        for (size_t j = 0; j < matrix.n_columns; j++)
            sum[j] += (four[0][j] + four[1][j]) + (four[2][j] + four[3][j]);
    }
    for (; i < count; i++)
        for (size_t j = 0; j < matrix.n_columns; j++)
            sum[j] += mw_float_row(matrix, (size_t)rows[i])[j];
}

void MW_KERNEL(mw_tsom_subtract_rows)(mw_matrix rows, mw_matrix weights, size_t column,
                                      double *vector)
{
    for (size_t k = 0; k < rows.n_rows; k += 4) {
        const double *four[4];
        double factors[4];
        for (size_t i = 0; i < 4; i++) {
            four[i] = mw_row(rows, MW_MIN(k + i, rows.n_rows - 1));
            factors[i] = k + i < rows.n_rows ? mw_row(weights, k + i)[column] : 0;
        }
        for (size_t j = 0; j < rows.n_columns; j += MW_DOUBLE_LANES) {
            const size_t left = rows.n_columns - j;
            mw_doubles rest = mw_load_lanes(vector + j, left, 0);
            for (size_t i = 0; i < 4; i++)
                rest -= factors[i] * mw_load_lanes(four[i] + j, left, 0);
            mw_store_lanes(vector + j, left, rest);
        }
    }
}

void MW_KERNEL(mw_tsom_narrow)(const double *values, double scale, size_t count, float *to)
{
    for (size_t i = 0; i < count; i++) {
        const double value = values[i] * scale;
        to[i] = (float)(fabs(value) > NEGLIGIBLE ? value : 0.0);
    }
}

void MW_KERNEL(mw_tsom_offsets)(mw_float_matrix a, mw_float_matrix b, float *offsets)
{
    for (size_t i = 0; i < a.n_rows; i++) {
        const float *x = mw_float_row(a, i), *y = mw_float_row(b, i);
        mw_floats sums = {0};
        size_t j = 0;
        for (; j + MW_FLOAT_LANES <= a.n_columns; j += MW_FLOAT_LANES)
            sums += *(const mw_floats *)(x + j) * *(const mw_floats *)(y + j);
        float sum = 0.0F;
        for (; j < a.n_columns; j++)
            sum += x[j] * y[j];
        for (int lane = 0; lane < MW_FLOAT_LANES; lane++)
            sum += sums[lane];
        offsets[i] = -0.5F * sum;
    }
}

void MW_KERNEL(mw_tsom_log_ratios)(mw_float_matrix probabilities, size_t begin, size_t end,
                                   double *spare, mw_float_matrix logs)
{
    const size_t count = probabilities.n_columns;
    for (size_t i = begin; i < end; i++) {
        const float *row = mw_float_row(probabilities, i);
        for (size_t j = 0; j < count; j++)
            spare[j] = (row[j] + NEGLIGIBLE) / (probabilities.values[j] + NEGLIGIBLE);
        for (size_t j = 0; j < count; j += MW_DOUBLE_LANES)
            mw_store_lanes(spare + j, count - j,
                           mw_log_lanes(mw_load_lanes(spare + j, count - j, 1.0)));
        for (size_t j = 0; j < count; j++)
            mw_float_row(logs, i)[j] = (float)spare[j];
    }
}
