#include "methods/clustering/mixture/quadratic.h"

#include "numeric/vector_math.h"

/* Independent sums in flight, to hide the latency of a multiply-add. */
enum { CHAINS = 4 };

void MW_KERNEL(mw_sum_squared_forms)(mw_matrix variables, mw_matrix forms, double offset,
                                     double scale, double *result)
{
    for (size_t i = 0; i < variables.n_columns; i += MW_DOUBLE_LANES) {
        const size_t left = variables.n_columns - i;
        mw_doubles misfit = {0};
        for (size_t f = 0; f < forms.n_rows; f++) {
            mw_doubles value = {0};
            for (size_t j = 0; j < variables.n_rows; j++)
                value += mw_row(forms, f)[j] * mw_load_lanes(mw_row(variables, j) + i, left, 0);
            misfit += value * value;
        }
        mw_store_lanes(result + i, left, offset + scale * misfit);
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
