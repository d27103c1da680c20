#include "methods/clustering/tree/output.h"

#include <math.h>

enum { MIXED = MW_MISSING_CODE, UNSEEN = -2 };

mw_status mw_add_linkage(mw_run *run, const char *name, const mw_tree *tree, const mw_mode *units)
{
    static const char *const names[] = {"left", "right", "height", "size"};
    const size_t n = tree->n_leaves;
    int32_t *number;
    double(*rows)[MW_COUNT(names)];
    MW_NEW(run, number, 2 * n - 1);
    MW_NEW(run, rows, n);
    for (size_t node = 0; node < 2 * n - 1; node++)
        number[node < n && units->write_order ? (size_t)units->write_order[node] : node] =
            (int32_t)node;
    for (size_t m = 0; m + 1 < n; m++) {
        const mw_merge *merge = &tree->merges[m];
        rows[m][0] = MW_MIN(number[merge->left], number[merge->right]);
        rows[m][1] = MW_MAX(number[merge->left], number[merge->right]);
        rows[m][2] = merge->height;
        rows[m][3] = merge->size;
    }
    MW_TRY(mw_begin_table(run, name, n - 1));
    for (size_t column = 0; column < MW_COUNT(names); column++)
        MW_TRY(mw_add_column(run, names[column], &rows[0][column], MW_COUNT(names)));
    return MW_OK;
}

static void meet(int32_t *seen, int32_t cluster)
{
    *seen = *seen == UNSEEN || *seen == cluster ? cluster : MIXED;
}

/* The cluster that holds all the leaves of each branch, or MIXED. */
static mw_status find_holders(mw_run *run, const mw_crown *crown, const mw_partition *partition,
                              int32_t **holders)
{
    MW_NEW(run, *holders, crown->n_branches);
    for (size_t branch = 0; branch < crown->n_branches; branch++)
        (*holders)[branch] = UNSEEN;
    for (size_t leaf = 0; leaf < partition->n_units; leaf++)
        meet(&(*holders)[crown->tips.cluster[leaf]], partition->cluster[leaf]);
    for (size_t branch = 0; branch + 1 < crown->n_branches; branch++)
        meet(&(*holders)[crown->parent[branch]], (*holders)[branch]);
    return MW_OK;
}

/* A branch gets its index in the chosen partition, or else in the first of which it is a cluster.
 */
static mw_status add_jaccard_column(mw_run *run, const mw_crown *crown, const mw_stability *cuts)
{
    double *jaccard;
    MW_NEW(run, jaccard, crown->n_branches);
    for (size_t branch = 0; branch < crown->n_branches; branch++)
        jaccard[branch] = NAN;
    for (size_t s = 0; s < cuts->n_partitions; s++) {
        int32_t *holders, *sizes;
        MW_TRY(find_holders(run, crown, &cuts->partitions[s], &holders));
        MW_TRY(mw_count_members(run, &cuts->partitions[s], &sizes));
        for (size_t branch = 0; branch + 1 < crown->n_branches; branch++) {
            const int32_t k = holders[branch];
            if (k != MIXED && sizes[k] == mw_node_size(crown->tree, crown->node[branch]) &&
                (s == cuts->chosen || isnan(jaccard[branch])))
                jaccard[branch] = cuts->jaccard[s][k];
        }
    }
    return mw_add_column_with_gaps(run, "jaccard", jaccard, 1);
}

mw_status mw_add_branches(mw_run *run, const char *name, const mw_crown *crown, mw_labels leaves,
                          const mw_stability *cuts)
{
    const char **labels;
    double *heights;
    int32_t *sizes, *holders;
    MW_NEW(run, labels, crown->n_branches);
    MW_NEW(run, heights, crown->n_branches);
    MW_NEW(run, sizes, crown->n_branches);
    for (size_t branch = 0; branch < crown->n_branches; branch++) {
        const size_t node = crown->node[branch];
        labels[branch] = node < leaves.count ? leaves.text[node] : "";
        heights[branch] = mw_node_height(crown->tree, node);
        sizes[branch] = mw_node_size(crown->tree, node);
    }
    MW_TRY(mw_begin_labelled_table(run, name, (mw_labels){crown->n_branches, labels}));
    MW_TRY(mw_add_integer_column(run, "parent", crown->parent, 1));
    MW_TRY(mw_add_column(run, "height", heights, 1));
    MW_TRY(mw_add_integer_column(run, "size", sizes, 0));
    if (!cuts)
        return MW_OK;
    MW_TRY(find_holders(run, crown, &cuts->partitions[cuts->chosen], &holders));
    MW_TRY(mw_add_integer_column(run, "cluster", holders, 1));
    return cuts->n_replicates > 0 ? add_jaccard_column(run, crown, cuts) : MW_OK;
}

mw_status mw_add_dendrogram(mw_run *run, const char *branches, const char *title,
                            const char *height_title)
{
    return mw_add_view(
        run, &(mw_view){.kind = "dendrogram",
                        .title = title,
                        .caption = "Branches that join near the labels are alike, and a long stem "
                                   "marks a distinct cluster.",
                        .tables = MW_LABELS_OF(branches),
                        .settings = MW_SETTINGS({"x-title", .text = height_title})});
}

mw_status mw_report_tree(mw_run *run, const mw_crown *crown, const mw_mode *units,
                         const mw_stability *cuts, const char *height_title)
{
    MW_TRY(mw_add_linkage(run, "linkage", crown->tree, units));
    MW_TRY(mw_add_newick(run, crown->tree, units->labels));
    MW_TRY(mw_add_dendrogram(run, "branches", "Dendrogram", height_title));
    return mw_add_branches(run, "branches", crown, units->labels, cuts);
}
