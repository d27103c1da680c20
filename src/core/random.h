/* Random streams (Philox; Salmon and others 2011). A stream is fixed by its key, and a branch by
 * its parent's key and its own name and index, however much of the parent has been used.
 * numeric/sampling.h has the other distributions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MW_RANDOM_BUFFER = 16 };

typedef struct mw_random {
    uint64_t key[2], counter;
    uint64_t buffer[MW_RANDOM_BUFFER];
    unsigned n_left;
} mw_random;

mw_random mw_random_from_seed(uint64_t seed);
mw_random mw_random_branch(const mw_random *parent, const char *name, uint64_t index);
void mw_random_refill(mw_random *random);

static inline uint64_t mw_random_bits(mw_random *random)
{
    if (random->n_left == 0)
        mw_random_refill(random);
    return random->buffer[--random->n_left];
}

/* On the open interval (0, 1). */
static inline double mw_random_uniform(mw_random *random)
{
    return ((double)(mw_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

/* From 0 to bound - 1, with a bias below bound / 2^64. */
static inline size_t mw_random_below(mw_random *random, size_t bound)
{
    return (size_t)(((__uint128_t)mw_random_bits(random) * bound) >> 64);
}

void mw_random_shuffle(mw_random *random, int32_t *values, size_t count);

/* 0 to count - 1 in random order. */
void mw_random_permutation(mw_random *random, int32_t *order, size_t count);
