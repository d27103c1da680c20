/* Growing the tree: each step merges the two clusters that raise the criterion least. */
#pragma once

#include "methods/clustering/centres/exchange.h"
#include "methods/clustering/tree/tree.h"

/* For each point: the first that equals it or, if it has no mass, the nearest that has. */
mw_status mw_find_ward_twins(mw_run *run, const mw_points *points, int32_t **twins);

/* Twins merge first, at height 0. Other heights are the square root of twice the rise in the sum of
 * squares, as in SciPy; or the rise in the logarithmic criterion, above the least of them if that
 * is negative. `*n_distinct` counts the sets of twins that have mass. */
mw_status mw_grow_ward_tree(mw_run *run, const mw_points *points, const int32_t *twins,
                            mw_criterion criterion, mw_tree *tree, size_t *n_distinct);

/* Some of the points, each with mass. */
typedef struct mw_ward_leaves {
    const mw_points *points;
    size_t count;
    int32_t *row;
    double *mass; /* which the two algorithms may overwrite */
} mw_ward_leaves;

/* The two algorithms. Each makes count - 1 joins of rows, whose heights are the criterion's rises.
 * The first takes coordinates and the sum of squares; the second takes anything. */
mw_status mw_join_mutual_neighbours(mw_run *run, const mw_ward_leaves *leaves, mw_join *joins);
mw_status mw_join_greedily(mw_run *run, const mw_ward_leaves *leaves, mw_criterion criterion,
                           mw_join *joins);
