/* A radix sort from the most significant bits in which the keys differ. */
#include "numeric/order.h"

#include "core/parallel.h"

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

/* Items are dealt into parts between keys from a sample, and each part is sorted by itself. */
enum { N_PARTS = 128, SAMPLE_OF_PART = 8, DEALT_BLOCK = 65536 };

typedef struct dealing {
    mw_keyed *items, *dealt;
    double least_key[N_PARTS]; /* of each part but the first */
    size_t begin[N_PARTS + 1];
    size_t *next; /* [block][part]: first a count, and then where the next item goes */
} dealing;

static size_t part_of(const dealing *d, double key)
{
    size_t part = 0;
    for (size_t step = N_PARTS / 2; step > 0; step /= 2)
        part += step * (key >= d->least_key[part + step]);
    return part;
}

static mw_status count_parts(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const dealing *d = argument;
    size_t *counts = d->next + begin / DEALT_BLOCK * N_PARTS;
    for (size_t i = begin; i < end; i++)
        counts[part_of(d, d->items[i].key)]++;
    return MW_OK;
}

static mw_status deal_parts(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const dealing *d = argument;
    size_t *next = d->next + begin / DEALT_BLOCK * N_PARTS;
    for (size_t i = begin; i < end; i++)
        d->dealt[next[part_of(d, d->items[i].key)]++] = d->items[i];
    return MW_OK;
}

static mw_status sort_part(mw_run *run, void *argument, size_t part, size_t end)
{
    (void)run;
    const dealing *d = argument;
    const size_t first = d->begin[part], count = d->begin[end] - first;
    mw_sort_keyed(d->dealt + first, count, d->items + first);
    memcpy(d->items + first, d->dealt + first, count * sizeof *d->items);
    return MW_OK;
}

mw_status mw_sort_keyed_in_parallel(mw_run *run, mw_keyed *items, size_t count, mw_keyed *spare)
{
    const size_t n_blocks = mw_count_blocks(count, DEALT_BLOCK);
    const size_t n_sampled = (size_t)N_PARTS * SAMPLE_OF_PART;
    if (n_blocks <= 4) {
        mw_sort_keyed(items, count, spare);
        return MW_OK;
    }
    dealing d = {.items = items, .dealt = spare};
    for (size_t i = 0; i < n_sampled; i++)
        spare[i] = items[i * count / n_sampled];
    mw_sort_keyed(spare, n_sampled, spare + n_sampled);
    for (size_t part = 0; part < N_PARTS; part++)
        d.least_key[part] = spare[part * SAMPLE_OF_PART].key;
    MW_NEW(run, d.next, n_blocks * N_PARTS);
    MW_TRY(mw_parallel_for(run, count, DEALT_BLOCK, count_parts, &d));
    for (size_t part = 0, n_before = 0; part < N_PARTS; d.begin[++part] = n_before)
        for (size_t at = part; at < n_blocks * N_PARTS; at += N_PARTS) {
            const size_t n_own = d.next[at];
            d.next[at] = n_before;
            n_before += n_own;
        }
    MW_TRY(mw_parallel_for(run, count, DEALT_BLOCK, deal_parts, &d));
    return mw_parallel_for(run, N_PARTS, 1, sort_part, &d);
}
