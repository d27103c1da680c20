#include "numeric/normals.h"

#include "numeric/vector_math.h"

/* From whole numbers below 2^32 to the open interval (0, 1). */
static mw_doubles to_uniform(mw_words halves)
{
    const mw_doubles shifted = (mw_doubles)(halves + (mw_words)mw_spread(MW_ROUNDER));
    return (shifted - MW_ROUNDER + 0.5) * 0x1p-32;
}

/* For x within pi / 2 of 0, to 1e-13. */
static mw_doubles sine(mw_doubles x)
{
    mw_doubles sum = mw_spread(1);
#pragma GCC unroll 16
    for (int even = 16; even > 0; even -= 2)
        sum = 1 - sum * (x * x * (1.0 / (even * (even + 1))));
    return x * sum;
}

void MW_KERNEL(mw_fill_with_normals)(mw_random *random, double *values, size_t count)
{
    for (size_t at = 0; at < count; at += 2 * MW_DOUBLE_LANES) {
        mw_words bits;
        for (size_t lane = 0; lane < MW_DOUBLE_LANES; lane++)
            bits[lane] = mw_random_bits(random);
        const mw_doubles radius = mw_sqrt_lanes(-2 * mw_log_lanes(to_uniform(bits >> 32)));
        /* The sine of half the angle gives both the sine and the cosine of the whole. */
        const mw_doubles half = sine(M_PI * (to_uniform(bits & UINT32_MAX) - 0.5));
        const mw_doubles other = mw_sqrt_lanes(mw_larger_lanes(1 - half * half, mw_spread(0)));
        const size_t next = at + MW_DOUBLE_LANES;
        mw_store_lanes(values + at, count - at, 2 * radius * half * other);
        if (next < count)
            mw_store_lanes(values + next, count - next, radius * (1 - 2 * half * half));
    }
}
