/* Bit sets in 64-bit words, and counting the bits of a whole register inside a kernel. */
#pragma once

#include "numeric/kernel.h"

#if defined(MW_BUILD_AVX512) || defined(MW_BUILD_AVX2)
#include <immintrin.h>
#endif

static inline size_t mw_words_for_bits(size_t n_bits)
{
    return (n_bits + 63) / 64;
}

static inline uint64_t mw_bit(size_t position)
{
    return (uint64_t)1 << position % 64;
}

/* The lowest `count` bits, up to 64. */
static inline uint64_t mw_low_bits(int count)
{
    return count == 64 ? UINT64_MAX : mw_bit((size_t)count) - 1;
}

static inline bool mw_has_bit(const uint64_t *set, size_t position)
{
    return set[position / 64] & mw_bit(position);
}

static inline int mw_lowest_bit(uint64_t word)
{
    return __builtin_ctzll(word);
}

static inline int mw_count_bits(uint64_t word)
{
    return __builtin_popcountll(word);
}

static inline mw_words mw_count_bits_by_lane(mw_words words)
{
#if defined(MW_BUILD_AVX512)
    return (mw_words)_mm512_popcnt_epi64((__m512i)words);
#elif defined(MW_BUILD_AVX2)
    const __m256i in_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const uint64_t nibbles = 0x0F0F0F0F0F0F0F0FU;
    const __m256i low = _mm256_shuffle_epi8(in_nibble, (__m256i)(words & nibbles));
    const __m256i high = _mm256_shuffle_epi8(in_nibble, (__m256i)(words >> 4 & nibbles));
    return (mw_words)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
#else
    words -= words >> 1 & 0x5555555555555555U;
    words = (words & 0x3333333333333333U) + (words >> 2 & 0x3333333333333333U);
    words = (words + (words >> 4)) & 0x0F0F0F0F0F0F0F0FU;
    words += words >> 8;
    words += words >> 16;
    return (words + (words >> 32)) & 0x7FU;
#endif
}
