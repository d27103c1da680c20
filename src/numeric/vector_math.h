/* Arithmetic on one register of doubles, for *.kernel.c files only. */
#pragma once

#include "numeric/kernel.h"

#include <math.h>
#include <string.h>

#if defined(MW_BUILD_AVX2) || defined(MW_BUILD_AVX512)
#include <immintrin.h>
#endif

/* Adding this to a small double rounds it to a whole number, which then fills the low bits. */
#define MW_ROUNDER 0x1.8p52

static inline mw_doubles mw_spread(double value)
{
    return value - (mw_doubles){0};
}

/* Reads `count` values, or a whole register if there are more. The other lanes hold `padding`. */
static inline mw_doubles mw_load_lanes(const double *values, size_t count, double padding)
{
    if (count >= MW_DOUBLE_LANES)
        return *(const mw_doubles *)values;
#if defined(MW_BUILD_AVX512)
    return _mm512_mask_loadu_pd(mw_spread(padding), (__mmask8)((1U << count) - 1), values);
#elif defined(MW_BUILD_AVX2)
    const __m256i is_read = (__m256i){0, 1, 2, 3} < (long long)count;
    return _mm256_blendv_pd(mw_spread(padding), _mm256_maskload_pd(values, is_read),
                            (__m256d)is_read);
#else
    return (mw_doubles){count > 0 ? values[0] : padding, padding};
#endif
}

static inline void mw_store_lanes(double *values, size_t count, mw_doubles x)
{
    if (count >= MW_DOUBLE_LANES) {
        *(mw_doubles *)values = x;
        return;
    }
#if defined(MW_BUILD_AVX512)
    _mm512_mask_storeu_pd(values, (__mmask8)((1U << count) - 1), x);
#else
    for (size_t lane = 0; lane < MW_DOUBLE_LANES - 1; lane++)
        if (lane < count)
            values[lane] = x[lane];
#endif
}

/* `mask` is a comparison of registers, cast to words. */
static inline mw_doubles mw_select_lanes(mw_words mask, mw_doubles chosen, mw_doubles otherwise)
{
    return (mw_doubles)((mask & (mw_words)chosen) | (~mask & (mw_words)otherwise));
}

/* Gives `a` where either is NaN. */
static inline mw_doubles mw_larger_lanes(mw_doubles a, mw_doubles b)
{
#if defined(MW_BUILD_AVX512)
    return (mw_doubles)_mm512_max_pd((__m512d)b, (__m512d)a);
#elif defined(MW_BUILD_AVX2)
    return (mw_doubles)_mm256_max_pd((__m256d)b, (__m256d)a);
#else
    return mw_select_lanes((mw_words)(b > a), b, a);
#endif
}

/* Of the first `count` lanes, or of all if there are fewer. */
static inline double mw_sum_lanes(mw_doubles x, size_t count)
{
    double sum = 0;
    for (size_t lane = 0; lane < MW_DOUBLE_LANES && lane < count; lane++)
        sum += x[lane];
    return sum;
}

static inline mw_doubles mw_sqrt_lanes(mw_doubles x)
{
    for (size_t lane = 0; lane < MW_DOUBLE_LANES; lane++)
        x[lane] = sqrt(x[lane]);
    return x;
}

/* For x up to 709, to a few units in the last place. Below -300 it gives 0, so that products with
 * the result do not become subnormal, which is slow. */
static inline mw_doubles mw_exp_lanes(mw_doubles x)
{
    static const double taylor[] = {1.0 / 479001600,
                                    1.0 / 39916800,
                                    1.0 / 3628800,
                                    1.0 / 362880,
                                    1.0 / 40320,
                                    1.0 / 5040,
                                    1.0 / 720,
                                    1.0 / 120,
                                    1.0 / 24,
                                    1.0 / 6,
                                    1.0 / 2,
                                    1,
                                    1};
    const double ln2_head = 0x1.62e42feep-1, ln2_tail = 0x1.a39ef35793c76p-33;
    const mw_doubles rounded = x * M_LOG2E + MW_ROUNDER, twos = rounded - MW_ROUNDER;
    const mw_doubles rest = (x - twos * ln2_head) - twos * ln2_tail;
    mw_doubles sum = mw_spread(taylor[0]);
#pragma GCC unroll 16
    for (size_t term = 1; term < MW_COUNT(taylor); term++)
        sum = sum * rest + taylor[term];
    const mw_doubles power = (mw_doubles)(((mw_words)rounded + 1023) << 52);
    return mw_select_lanes((mw_words)(x < -300), mw_spread(0), sum * power);
}

/* For finite x of at least DBL_MIN, to a few units in the last place. */
static inline mw_doubles mw_log_lanes(mw_doubles x)
{
    /* x = 2^twos m, with m between sqrt(1/2) and sqrt(2); log m = 2 atanh((m - 1) / (m + 1)). */
    const mw_words offset = (mw_words)mw_spread(1) - (mw_words)mw_spread(M_SQRT1_2);
    const mw_words biased = ((mw_words)x + offset) >> 52;
    const mw_doubles m = (mw_doubles)((mw_words)x - ((biased - 1023) << 52));
    const mw_doubles twos =
        (mw_doubles)(biased + (mw_words)mw_spread(MW_ROUNDER)) - (MW_ROUNDER + 1023);
    const mw_doubles ratio = (m - 1) / (m + 1), square = ratio * ratio;
    mw_doubles sum = mw_spread(2.0 / 19);
#pragma GCC unroll 16
    for (int odd = 17; odd > 0; odd -= 2)
        sum = sum * square + 2.0 / odd;
    return twos * M_LN2 + ratio * sum;
}
