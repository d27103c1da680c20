#include "methods/clustering/mixture/quadratic.h"

#include "numeric/vector_math.h"

/* Independent sums in flight, to hide the latency of a multiply-add. */
enum { CHAINS = 4 };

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

/* The weighted sums of `a` times each of `others`. */
static void weighted_products(const double *weights, const double *a,
                              const double *const others[CHAINS], size_t count, double sums[CHAINS])
{
    mw_doubles partial[CHAINS] = {0};
    size_t i = 0;
    for (; i + MW_DOUBLE_LANES <= count; i += MW_DOUBLE_LANES) {
        const mw_doubles weighted =
            *(const mw_doubles *)(weights + i) * *(const mw_doubles *)(a + i);
#pragma GCC unroll 4
        for (size_t c = 0; c < CHAINS; c++)
            partial[c] += weighted * *(const mw_doubles *)(others[c] + i);
    }
#pragma GCC unroll 4
    for (size_t c = 0; c < CHAINS; c++) {
        sums[c] = mw_sum_lanes(partial[c], MW_DOUBLE_LANES);
        for (size_t rest = i; rest < count; rest++)
            sums[c] += weights[rest] * a[rest] * others[c][rest];
    }
}

double MW_KERNEL(mw_weighted_moments)(mw_matrix variables, const double *weights, mw_matrix moments)
{
    const size_t count = variables.n_columns;
    for (size_t a = 0; a < variables.n_rows; a++)
        for (size_t b = 0; b <= a; b += CHAINS) {
            const double *others[CHAINS];
            double sums[CHAINS];
            for (size_t c = 0; c < CHAINS; c++)
                others[c] = mw_row(variables, MW_MIN(b + c, a));
            weighted_products(weights, mw_row(variables, a), others, count, sums);
            for (size_t c = 0; c < CHAINS && b + c <= a; c++)
                mw_row(moments, a)[b + c] = mw_row(moments, b + c)[a] = sums[c];
        }
    mw_doubles total = {0};
    for (size_t i = 0; i < count; i += MW_DOUBLE_LANES)
        total += mw_load_lanes(weights + i, count - i, 0);
    return mw_sum_lanes(total, MW_DOUBLE_LANES);
}
