#include "methods/multiway/hiclas/unfolding.h"

#include <math.h>

enum { LANES = MW_DOUBLE_LANES };

/* Swaps the two off-diagonal quarters of ever smaller squares. */
void MW_KERNEL(mw_hc_transpose)(uint64_t *square)
{
    uint64_t low = UINT32_MAX;
#pragma GCC unroll 6
    for (size_t half = 32; half > 0; half /= 2) {
        for (size_t first = 0; first < 64; first += 2 * half) {
            for (size_t i = first; i < first + half; i++) {
                const uint64_t differing = (square[i] >> half ^ square[i + half]) & low;
                square[i] ^= differing << half;
                square[i + half] ^= differing;
            }
        }
        low ^= low << half / 2;
    }
}

uint64_t MW_KERNEL(mw_hc_plain_codes)(const double *numbers, ptrdiff_t stride, size_t count)
{
    double gathered[HC_CODES_PER_WORD];
    if (stride != 1 || count < HC_CODES_PER_WORD) {
        for (size_t i = 0; i < HC_CODES_PER_WORD; i++)
            gathered[i] = i < count ? numbers[(ptrdiff_t)i * stride] : NAN;
        numbers = gathered;
    }
    mw_words bits, codes = {0};
    for (size_t lane = 0; lane < LANES; lane++)
        bits[lane] = mw_bit(lane);
    for (size_t i = 0; i < HC_CODES_PER_WORD; i += LANES, bits <<= LANES) {
        const mw_doubles cells = *(const mw_doubles *)(numbers + i);
        codes |= ((mw_words)(cells == 1.0) & bits) |
                 ((mw_words)(cells == 0.0) & bits << HC_CODES_PER_WORD);
    }
    uint64_t word = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        word |= codes[lane];
    return word;
}
