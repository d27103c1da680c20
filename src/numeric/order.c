/* A radix sort from the most significant bits in which the keys differ. */
#include "numeric/order.h"

#include "core/run.h"

#include <string.h>

enum { MOST_BITS = 12, FEW = 24 };

/* An integer in the same order. Adding 0 turns -0 into 0. */
static uint64_t ordered_bits(double key)
{
    uint64_t bits;
    key += 0.0;
    memcpy(&bits, &key, sizeof bits);
    return bits ^ ((uint64_t)((int64_t)bits >> 63) | UINT64_C(1) << 63);
}

static int bit_length(uint64_t value)
{
    return 64 - __builtin_clzll(value);
}

/* Copies, in order, items that are at most a few places from where they belong. */
static void insert_all(const mw_keyed *from, size_t count, mw_keyed *to)
{
    for (size_t i = 0; i < count; i++) {
        const mw_keyed item = from[i];
        size_t at = i;
        for (; at > 0 && to[at - 1].key > item.key; at--)
            to[at] = to[at - 1];
        to[at] = item;
    }
}

static void distribute(mw_keyed *items, size_t count, mw_keyed *spare)
{
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = ordered_bits(items[i].key);
        least = MW_MIN(least, bits);
        most = MW_MAX(most, bits);
    }
    if (least >= most)
        return;
    const int n_bits = MW_MIN(bit_length(count) + 1, MOST_BITS);
    const int shift = MW_MAX(bit_length(most - least) - n_bits, 0);
    const size_t n_buckets = (size_t)((most - least) >> shift) + 1;
    uint32_t next[(1 << MOST_BITS) + 1];
    memset(next, 0, (n_buckets + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[((ordered_bits(items[i].key) - least) >> shift) + 1]++;
    for (size_t bucket = 0; bucket < n_buckets; bucket++)
        next[bucket + 1] += next[bucket];
    for (size_t i = 0; i < count; i++)
        spare[next[(ordered_bits(items[i].key) - least) >> shift]++] = items[i];
    for (size_t bucket = 0, begin = 0; bucket < n_buckets; begin = next[bucket++])
        if (next[bucket] - begin > FEW)
            distribute(spare + begin, next[bucket] - begin, items + begin);
    insert_all(spare, count, items);
}

void mw_sort_keyed(mw_keyed *items, size_t count, mw_keyed *spare)
{
    if (count > FEW)
        distribute(items, count, spare);
    else
        insert_all(items, count, items);
}
