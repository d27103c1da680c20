/* A binary heap: the least key comes first, and among equal keys the least index. */
#pragma once

#include "numeric/order.h"

#include <stdbool.h>

typedef struct mw_heap {
    size_t count;
    mw_keyed *items; /* with room for all that it will hold; the first leads */
} mw_heap;

static inline bool mw_precedes(mw_keyed a, mw_keyed b)
{
    return (a.key < b.key) | ((a.key == b.key) & (a.index < b.index));
}

static inline bool mw_would_lead(const mw_heap *heap, mw_keyed item)
{
    return heap->count == 0 || mw_precedes(item, heap->items[0]);
}

/* Fills the hole at `place` with the item, or with its ancestors if it precedes them. */
static inline void mw_sift_up(mw_heap *heap, size_t place, mw_keyed item)
{
    for (; place > 0 && mw_precedes(item, heap->items[(place - 1) / 2]); place = (place - 1) / 2)
        heap->items[place] = heap->items[(place - 1) / 2];
    heap->items[place] = item;
}

static inline void mw_push(mw_heap *heap, mw_keyed item)
{
    mw_sift_up(heap, heap->count++, item);
}

/* The heap must not be empty. */
static inline mw_keyed mw_pop(mw_heap *heap)
{
    mw_keyed *items = heap->items;
    const mw_keyed first = items[0], last = items[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && mw_precedes(items[child + 1], items[child]);
        items[hole] = items[child];
    }
    mw_sift_up(heap, hole, last);
    return first;
}
