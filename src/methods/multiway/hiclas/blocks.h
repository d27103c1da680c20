/* The classes of all modes cut the array into blocks, within which the reconstruction is constant.
 * The core can be fitted from a summary of each block. */
#pragma once

#include "methods/multiway/hiclas/work.h"

typedef struct hc_block {
    size_t count;
    double sum;
    double *sorted, *running_sum; /* of its values, for the L1 loss; else NULL */
    double *losses;               /* in their place on a short scale: for each rating up to `top` */
    size_t top;
} hc_block;

typedef struct hc_blocks {
    size_t count;
    hc_block *block;
    size_t n_words;
    uint64_t *terms; /* for each block, the set of terms that cover it */
} hc_blocks;

mw_status mw_hc_make_blocks(hc_work *work, hc_blocks *blocks);

/* How many of its values are `value` or less. Needs `sorted`. */
size_t mw_hc_count_up_to(const hc_block *block, double value);

/* A block's loss if it is reconstructed as `value`, but for a constant. */
static inline double hc_block_loss(const hc_block *block, double value)
{
    if (block->losses) {
        const size_t rating = MW_MIN((size_t)(int)value, block->top);
        return block->losses[rating] + (value - (double)rating) * (double)block->count;
    }
    if (!block->sorted)
        return value * ((double)block->count * value - 2.0 * block->sum);
    const size_t below = mw_hc_count_up_to(block, value);
    return value * (2.0 * (double)below - (double)block->count) - 2.0 * block->running_sum[below];
}

/* Elements with equal patterns, numbered in order of first appearance. */
typedef struct hc_grouping {
    size_t count;
    hc_pattern *pattern;
    int32_t *of_element;
} hc_grouping;

mw_status mw_hc_group_patterns(mw_run *run, const hc_pattern *patterns, size_t n_elements,
                               hc_grouping *groups);
