#include "methods/clustering/mixture/quadratic.h"

#include "numeric/vector_math.h"

/* Independent sums in flight, to hide the latency of a multiply-add. */
enum { CHAINS = 4 };

/* A tile of moments stays in the registers, and a stretch of all variables in the cache. */
enum { TILE = MW_VECTOR_BYTES == 64 ? 4 : 3, CACHED_VALUES = 1 << 15, LEAST_STRETCH = 256 };

/* For `n_chains` registers of columns, from `first` on, of which each holds `count` or is full. */
static inline __attribute__((always_inline)) void sum_squared_forms(mw_matrix variables,
                                                                    mw_matrix forms, size_t first,
                                                                    size_t n_chains, size_t count,
                                                                    mw_doubles misfit[CHAINS])
{
    for (size_t f = 0; f < forms.n_rows; f++) {
        mw_doubles value[CHAINS] = {0};
        for (size_t j = 0; j < variables.n_rows; j++) {
#pragma GCC unroll 4
            for (size_t c = 0; c < n_chains; c++)
                value[c] +=
                    mw_row(forms, f)[j] *
                    mw_load_lanes(mw_row(variables, j) + first + c * MW_DOUBLE_LANES, count, 0);
        }
#pragma GCC unroll 4
        for (size_t c = 0; c < n_chains; c++)
            misfit[c] += value[c] * value[c];
    }
}

void MW_KERNEL(mw_sum_squared_forms)(mw_matrix variables, mw_matrix forms, double offset,
                                     double scale, double *result)
{
    const size_t width = (size_t)CHAINS * MW_DOUBLE_LANES;
    size_t i = 0;
    for (; i + width <= variables.n_columns; i += width) {
        mw_doubles misfit[CHAINS] = {0};
        sum_squared_forms(variables, forms, i, CHAINS, MW_DOUBLE_LANES, misfit);
#pragma GCC unroll 4
        for (size_t c = 0; c < CHAINS; c++)
            ((mw_doubles *)(result + i))[c] = offset + scale * misfit[c];
    }
    for (; i < variables.n_columns; i += MW_DOUBLE_LANES) {
        mw_doubles misfit[CHAINS] = {0};
        sum_squared_forms(variables, forms, i, 1, variables.n_columns - i, misfit);
        mw_store_lanes(result + i, variables.n_columns - i, offset + scale * misfit[0]);
    }
}

static inline __attribute__((always_inline)) void
add_weighted_lanes(const double *weights, const double *const a[TILE], const double *const b[TILE],
                   bool is_diagonal, size_t first, size_t count, mw_doubles sums[TILE][TILE])
{
    const mw_doubles weight = mw_load_lanes(weights + first, count, 0);
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE; i++) {
        const mw_doubles weighted = weight * mw_load_lanes(a[i] + first, count, 0);
#pragma GCC unroll 4
        for (size_t j = 0; j < TILE; j++)
            if (!is_diagonal || j <= i)
                sums[i][j] += weighted * mw_load_lanes(b[j] + first, count, 0);
    }
}

/* Adds to the lower triangle of the moments, from row `top` and column `left` on. */
static inline __attribute__((always_inline)) void add_tile(mw_matrix variables,
                                                           const double *weights, size_t top,
                                                           size_t left, bool is_diagonal,
                                                           mw_matrix moments)
{
    const double *a[TILE], *b[TILE];
    mw_doubles sums[TILE][TILE] = {0};
    for (size_t r = 0; r < TILE; r++) {
        a[r] = mw_row(variables, MW_MIN(top + r, variables.n_rows - 1));
        b[r] = mw_row(variables, MW_MIN(left + r, variables.n_rows - 1));
    }
    size_t first = 0;
    for (; first + MW_DOUBLE_LANES <= variables.n_columns; first += MW_DOUBLE_LANES)
        add_weighted_lanes(weights, a, b, is_diagonal, first, MW_DOUBLE_LANES, sums);
    add_weighted_lanes(weights, a, b, is_diagonal, first, variables.n_columns - first, sums);
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE; i++)
#pragma GCC unroll 4
        for (size_t j = 0; j < TILE; j++)
            if (top + i < variables.n_rows && (!is_diagonal || j <= i))
                mw_row(moments, top + i)[left + j] += mw_sum_lanes(sums[i][j], MW_DOUBLE_LANES);
}

double MW_KERNEL(mw_weighted_moments)(mw_matrix variables, const double *weights, mw_matrix moments)
{
    const size_t count = variables.n_columns, size = variables.n_rows;
    const size_t stretch = (1 + CACHED_VALUES / (size * LEAST_STRETCH)) * LEAST_STRETCH;
    for (size_t a = 0; a < size; a++)
        memset(mw_row(moments, a), 0, (a + 1) * sizeof *moments.values);
    for (size_t begin = 0; begin < count; begin += stretch) {
        const mw_matrix some = mw_columns(variables, begin, MW_MIN(count, begin + stretch));
        for (size_t top = 0; top < size; top += TILE) {
            for (size_t left = 0; left < top; left += TILE)
                add_tile(some, weights + begin, top, left, false, moments);
            add_tile(some, weights + begin, top, top, true, moments);
        }
    }
    for (size_t a = 0; a < size; a++)
        for (size_t b = 0; b < a; b++)
            mw_row(moments, b)[a] = mw_row(moments, a)[b];
    mw_doubles total = {0};
    for (size_t i = 0; i < count; i += MW_DOUBLE_LANES)
        total += mw_load_lanes(weights + i, count - i, 0);
    return mw_sum_lanes(total, MW_DOUBLE_LANES);
}
