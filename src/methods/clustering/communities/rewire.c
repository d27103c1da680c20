#include "methods/clustering/communities/rewire.h"

#include <string.h>

#include "core/hash.h"

enum {
    SWEEPS = 5, /* each offers every edge two swaps, on average */
    SWAPS_BETWEEN_POLLS = 1 << 16,
};

/* The pairs that are joined, once for each of their edges, by linear probing. 0 is a free slot. */
typedef struct pair_set {
    uint64_t *slot;
    size_t mask;
} pair_set;

static uint64_t pair_key(int32_t a, int32_t b)
{
    return (uint64_t)MW_MIN(a, b) << 32U | (uint32_t)MW_MAX(a, b);
}

static size_t home_slot(pair_set set, uint64_t key)
{
    return mw_hash(&key, sizeof key) & set.mask;
}

/* The first slot on the key's way that is free or holds `sought`. */
static size_t probe(pair_set set, uint64_t key, uint64_t sought)
{
    size_t at = home_slot(set, key);
    while (set.slot[at] != 0 && set.slot[at] != sought)
        at = (at + 1) & set.mask;
    return at;
}

static bool has_pair(pair_set set, uint64_t key)
{
    return set.slot[probe(set, key, key)] != 0;
}

static void add_pair(pair_set set, uint64_t key)
{
    set.slot[probe(set, key, 0)] = key;
}

/* Closes the gap with any later key whose way passes it. */
static void remove_pair(pair_set set, uint64_t key)
{
    size_t gap = probe(set, key, key);
    for (size_t at = (gap + 1) & set.mask; set.slot[at] != 0; at = (at + 1) & set.mask) {
        if (((at - home_slot(set, set.slot[at])) & set.mask) >= ((at - gap) & set.mask)) {
            set.slot[gap] = set.slot[at];
            gap = at;
        }
    }
    set.slot[gap] = 0;
}

/* Makes a-b and c-d into a-d and c-b. */
static void try_swap(pair_set set, int32_t a, int32_t *b, int32_t c, int32_t *d)
{
    const uint64_t first = pair_key(a, *d), second = pair_key(c, *b);
    if (a == *b || c == *d || a == *d || c == *b || has_pair(set, first) || has_pair(set, second))
        return;
    remove_pair(set, pair_key(a, *b));
    remove_pair(set, pair_key(c, *d));
    add_pair(set, first);
    add_pair(set, second);
    const int32_t held = *b;
    *b = *d;
    *d = held;
}

mw_status mw_rewire(mw_run *run, const mw_graph *graph, bool keeps_sides, mw_graph *random)
{
    const size_t m = graph->n_edges;
    int32_t *end[2];
    MW_NEW_UNSET(run, end[0], m);
    MW_NEW_UNSET(run, end[1], m);
    memcpy(end[0], graph->from, m * sizeof *end[0]);
    memcpy(end[1], graph->to, m * sizeof *end[1]);

    pair_set set = {.mask = 1};
    while (set.mask < 2 * m)
        set.mask = 2 * set.mask + 1;
    MW_NEW(run, set.slot, set.mask + 1);
    for (size_t edge = 0; edge < m; edge++)
        if (end[0][edge] != end[1][edge])
            add_pair(set, pair_key(end[0][edge], end[1][edge]));

    for (size_t step = 0; step < SWEEPS * m; step++) {
        const size_t edge = step % m;
        const size_t draw = mw_random_below(&run->random, 4 * m), other = draw / 4;
        const size_t side = draw & 1U, other_side = keeps_sides ? side : (draw >> 1U) & 1U;
        try_swap(set, end[side][edge], &end[1 - side][edge], end[other_side][other],
                 &end[1 - other_side][other]);
        if (step % SWAPS_BETWEEN_POLLS == 0)
            MW_TRY(mw_poll(run));
    }
    mw_release(run, set.slot);
    *random = *graph;
    random->from = end[0];
    random->to = end[1];
    return MW_OK;
}
