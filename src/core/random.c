#include "core/random.h"

#include "core/hash.h"

#include <Random123/philox.h>
#include <string.h>

/* The counter's last word keeps the draws of a stream apart from the keys of its branches. */
enum { FOR_DRAWS, FOR_BRANCHES };

static philox4x64_ctr_t encipher(const mw_random *random, uint64_t a, uint64_t b, uint64_t purpose)
{
    const philox4x64_ctr_t counter = {{a, b, 0, purpose}};
    const philox4x64_key_t key = {{random->key[0], random->key[1]}};
    return philox4x64(counter, key);
}

mw_random mw_random_from_seed(uint64_t seed)
{
    return (mw_random){.key = {seed, 0}};
}

mw_random mw_random_branch(const mw_random *parent, const char *name, uint64_t index)
{
    const philox4x64_ctr_t key = encipher(parent, index, mw_hash(name, strlen(name)), FOR_BRANCHES);
    return (mw_random){.key = {key.v[0], key.v[1]}};
}

void mw_random_refill(mw_random *random)
{
    for (size_t i = 0; i < MW_RANDOM_BUFFER; i += 4) {
        const philox4x64_ctr_t words = encipher(random, random->counter++, 0, FOR_DRAWS);
        memcpy(random->buffer + i, words.v, sizeof words.v);
    }
    random->n_left = MW_RANDOM_BUFFER;
}

void mw_random_shuffle(mw_random *random, int32_t *values, size_t count)
{
    for (size_t n_left = count; n_left > 1; n_left--) {
        const size_t chosen = mw_random_below(random, n_left);
        const int32_t last = values[n_left - 1];
        values[n_left - 1] = values[chosen];
        values[chosen] = last;
    }
}

void mw_random_permutation(mw_random *random, int32_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        order[i] = (int32_t)i;
    mw_random_shuffle(random, order, count);
}
