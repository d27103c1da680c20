/* The paper's algorithm: merge the two clusters whose dissimilarity is least likely to exceed that
 * of the other current pairs, and keep the smaller of their two distributions to each other one. */
#pragma once

#include "methods/clustering/distributions/samples.h"

typedef struct mw_ordered_merge {
    int32_t a, b;       /* the two objects whose distribution decided it */
    double probability; /* that their dissimilarity exceeds that of a current pair */
} mw_ordered_merge;

/* A merge's height is the same probability among all pairs of objects, which is one scale. */
typedef struct mw_ordered_tree {
    mw_tree tree; /* of the drawn objects */
    mw_ordered_merge *merges;
    size_t n_distinct; /* objects, of which those at a dissimilarity of 0 throughout count once */
    int32_t unlinked;  /* an object that no observed pairs lead to from the first, or else 0 */
} mw_ordered_tree;

mw_status mw_grow_ordered_tree(mw_run *run, const mw_samples *samples, const mw_drawn *drawn,
                               mw_ordered_tree *grown);
