/* A tree in a result. */
#pragma once

#include "core/result.h"
#include "methods/clustering/partition/stability.h"
#include "methods/clustering/tree/tree.h"

#define MW_TREE_OUTPUTS                                                                            \
    {"linkage", "The tree as SciPy's linkage matrix; tree.nwk holds it as Newick"},                \
    {                                                                                              \
        "branches", "The top of the tree, as the dendrogram draws it"                              \
    }

/* The table `name`: left, right, height, size. Its leaves are numbered as the table `clusters`
 * lists them, which is in the units' write order. */
mw_status mw_add_linkage(mw_run *run, const char *name, const mw_tree *tree, const mw_mode *units);

/* The part `newick`, which is saved as tree.nwk. */
mw_status mw_add_newick(mw_run *run, const mw_tree *tree, mw_labels leaves);

/* Begins the table `name`, with a row for each branch of the crown: label, parent (a row,
 * from 1), height and size. With `cuts`, of which only the partitions need be set, it also has the
 * chosen `cluster` that holds a branch, and the `jaccard` of one that is a cluster for some K. */
mw_status mw_add_branches(mw_run *run, const char *name, const mw_crown *crown, mw_labels leaves,
                          const mw_stability *cuts);

/* The view of such a table. */
mw_status mw_add_dendrogram(mw_run *run, const char *branches, const char *title,
                            const char *height_title);

/* The four calls above, with the names of MW_TREE_OUTPUTS. `branches` is begun last. */
mw_status mw_report_tree(mw_run *run, const mw_crown *crown, const mw_mode *units,
                         const mw_stability *cuts, const char *height_title);
