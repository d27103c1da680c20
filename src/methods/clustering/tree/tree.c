#include "methods/clustering/tree/tree.h"

#include "numeric/groups.h"

enum { MOST_LEAVES_SHOWN = 100, USUAL_TIPS = 60, MOST_TIPS = 300 };

mw_status mw_tree_of_joins(mw_run *run, size_t n_leaves, const mw_join *joins, mw_tree *tree)
{
    int32_t *above;
    tree->n_leaves = n_leaves;
    MW_NEW(run, tree->merges, n_leaves - 1);
    MW_NEW_UNSET(run, above, 2 * n_leaves - 1);
    for (size_t node = 0; node < 2 * n_leaves - 1; node++)
        above[node] = (int32_t)node;
    for (size_t m = 0; m + 1 < n_leaves; m++) {
        const int32_t a = mw_find_root(above, joins[m].a), b = mw_find_root(above, joins[m].b);
        const int32_t size = mw_node_size(tree, a) + mw_node_size(tree, b);
        tree->merges[m] = (mw_merge){MW_MIN(a, b), MW_MAX(a, b), size, joins[m].height};
        above[a] = above[b] = (int32_t)(n_leaves + m);
    }
    mw_release(run, above);
    return MW_OK;
}

/* Gives each node the number of the leftmost cluster under it. */
static mw_status number_nodes(mw_run *run, const mw_tree *tree, size_t n_clusters, int32_t **first)
{
    const size_t n = tree->n_leaves;
    int32_t *n_splits; /* under each node, its own included */
    MW_NEW(run, *first, 2 * n - 1);
    MW_NEW(run, n_splits, 2 * n - 1);
    for (size_t m = n - n_clusters; m + 1 < n; m++)
        n_splits[n + m] = 1 + n_splits[tree->merges[m].left] + n_splits[tree->merges[m].right];
    for (size_t m = n - 1; m-- > 0;) {
        const mw_merge *merge = &tree->merges[m];
        const int32_t on_the_left = n_splits[n + m] > 0 ? n_splits[merge->left] + 1 : 0;
        (*first)[merge->left] = (*first)[n + m];
        (*first)[merge->right] = (*first)[n + m] + on_the_left;
    }
    mw_release(run, n_splits);
    return MW_OK;
}

mw_status mw_cut_tree(mw_run *run, const mw_tree *tree, mw_partition *partition)
{
    int32_t *first;
    MW_TRY(number_nodes(run, tree, partition->n_clusters, &first));
    for (size_t leaf = 0; leaf < tree->n_leaves; leaf++)
        partition->cluster[leaf] = first[leaf];
    mw_release(run, first);
    return MW_OK;
}

mw_status mw_find_crown(mw_run *run, const mw_tree *tree, size_t n_clusters, mw_crown *crown)
{
    const size_t n = tree->n_leaves;
    const size_t n_tips =
        n <= MOST_LEAVES_SHOWN ? n : MW_MIN(MOST_TIPS, MW_MAX(USUAL_TIPS, n_clusters));
    const size_t lowest_merge = 2 * n - n_tips; /* as a node */
    *crown = (mw_crown){tree, {n, n_tips}, .n_branches = 2 * n_tips - 1};
    MW_TRY(number_nodes(run, tree, n_tips, &crown->tips.cluster));
    MW_NEW(run, crown->node, crown->n_branches);
    MW_NEW(run, crown->parent, crown->n_branches);
    crown->parent[crown->n_branches - 1] = MW_MISSING_CODE;
    for (size_t branch = n_tips; branch < crown->n_branches; branch++) {
        const size_t node = lowest_merge + branch - n_tips;
        const size_t children[] = {tree->merges[node - n].left, tree->merges[node - n].right};
        crown->node[branch] = (int32_t)node;
        for (size_t side = 0; side < 2; side++) {
            const size_t child = children[side];
            const size_t below = child < lowest_merge ? (size_t)crown->tips.cluster[child]
                                                      : n_tips + child - lowest_merge;
            crown->node[below] = (int32_t)child;
            crown->parent[below] = (int32_t)branch;
        }
    }
    return MW_OK;
}
