/* Binary trees over units, numbered as in SciPy: the leaves are the nodes 0 to n - 1, and merge m
 * makes the node n + m. Heights need not rise. */
#pragma once

#include "methods/clustering/partition/partition.h"

typedef struct mw_merge {
    int32_t left, right; /* left < right */
    int32_t size;        /* in leaves */
    double height;
} mw_merge;

typedef struct mw_tree {
    size_t n_leaves;
    mw_merge *merges; /* n_leaves - 1 */
} mw_tree;

/* A merge as an algorithm finds it: of the clusters that hold the units `a` and `b` by then. */
typedef struct mw_join {
    int32_t a, b;
    double height;
} mw_join;

/* From n_leaves - 1 joins, in the order in which they were made. */
mw_status mw_tree_of_joins(mw_run *run, size_t n_leaves, const mw_join *joins, mw_tree *tree);

/* Fills `partition` by undoing the last merges, which gives exactly its `n_clusters` whatever the
 * ties and inversions. They are numbered from left to right; see mw_order_clusters. */
mw_status mw_cut_tree(mw_run *run, const mw_tree *tree, mw_partition *partition);

static inline int32_t mw_node_size(const mw_tree *tree, size_t node)
{
    return node < tree->n_leaves ? 1 : tree->merges[node - tree->n_leaves].size;
}

static inline double mw_node_height(const mw_tree *tree, size_t node)
{
    return node < tree->n_leaves ? 0 : tree->merges[node - tree->n_leaves].height;
}

/* As much of the top of a tree as a chart can show. Its branches are the tips from left to right,
 * and then the merges above them in their order. */
typedef struct mw_crown {
    const mw_tree *tree;
    mw_partition tips; /* of the leaves */
    size_t n_branches;
    int32_t *node;   /* of each branch */
    int32_t *parent; /* branch; MW_MISSING_CODE for the last, which is the root */
} mw_crown;

/* It has every leaf of a small tree, and otherwise enough tips to show `n_clusters`. */
mw_status mw_find_crown(mw_run *run, const mw_tree *tree, size_t n_clusters, mw_crown *crown);
