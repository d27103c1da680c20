#include "methods/clustering/objects/cuts.h"

#include "methods/clustering/mixture/classes.h"

#include <math.h>

enum { MOST_SIZES_NAMED = 12 };

static const double DOMINANT_SHARE = 0.85;

/* By what share of its height the next merge lies above all before it, times the share of the
 * objects outside the largest cluster: outliers alone would otherwise open the widest gap. The
 * first few merges, which leave most objects alone, differ by chance and are not judged. */
static double gap_at(const mw_tree *tree, const mw_partition *cut)
{
    const size_t k = cut->n_clusters;
    if (k == 1 || k == tree->n_leaves || k > MW_MAX(2, tree->n_leaves / 2))
        return NAN;
    const size_t next = tree->n_leaves - k;
    double highest = -INFINITY;
    for (size_t m = 0; m < next; m++)
        highest = fmax(highest, tree->merges[m].height);
    const double height = tree->merges[next].height, unit = fmax(fabs(height), fabs(highest));
    double n_outside = 0;
    for (size_t i = 0; i < cut->n_units; i++)
        n_outside += cut->cluster[i] > 0;
    return unit > 0 ? (height - highest) / unit * n_outside / (double)cut->n_units : 0;
}

mw_status mw_choose_cut(mw_run *run, mw_sizes sizes, size_t most, const char *limited_by,
                        mw_cuts *cuts)
{
    mw_stability *plan = &cuts->stability;
    mw_partition *cut;
    MW_TRY(mw_new_partitions(run, cuts->tree.n_leaves, sizes, most, limited_by, &cut,
                             &plan->n_partitions));
    plan->partitions = cut;
    double widest = -INFINITY;
    for (; cut < plan->partitions + plan->n_partitions; cut++) {
        MW_TRY(mw_cut_tree(run, &cuts->tree, cut));
        MW_TRY(mw_order_clusters(run, NULL, cut));
        const double gap = gap_at(&cuts->tree, cut);
        if (gap > widest) {
            widest = gap;
            plan->chosen = (size_t)(cut - plan->partitions);
        }
    }
    return mw_add_count(run, "k", mw_chosen_cut(cuts)->n_clusters);
}

mw_status mw_list_drawn(mw_run *run, const double *multipliers, size_t n_objects, mw_drawn *drawn)
{
    drawn->count = 0;
    MW_NEW(run, drawn->object, n_objects);
    MW_NEW(run, drawn->mass, n_objects);
    for (size_t i = 0; i < n_objects; i++)
        if (mw_weight_at(multipliers, i) > 0) {
            drawn->object[drawn->count] = (int32_t)i;
            drawn->mass[drawn->count++] = mw_weight_at(multipliers, i);
        }
    return MW_OK;
}

mw_status mw_cut_replicate(mw_run *run, const mw_cuts *cuts, const mw_drawn *drawn,
                           const mw_tree *tree, size_t most, mw_partition *partitions)
{
    mw_partition cut;
    MW_TRY(mw_new_partition(run, drawn->count, 1, &cut));
    for (size_t s = 0; s < cuts->stability.n_partitions; s++) {
        cut.n_clusters = partitions[s].n_clusters = MW_MIN(partitions[s].n_clusters, most);
        MW_TRY(mw_cut_tree(run, tree, &cut));
        for (size_t i = 0; i < drawn->count; i++)
            partitions[s].cluster[drawn->object[i]] = cut.cluster[i];
    }
    return MW_OK;
}

static mw_status report_sizes(mw_run *run, const mw_partition *cut)
{
    const size_t count = cut->n_clusters;
    const char **sizes, *list;
    mw_classes classes = {0};
    MW_TRY(mw_count_members(run, cut, &classes.size));
    MW_TRY(mw_numbered_labels(run, "", count, &classes.names));
    MW_NEW(run, classes.share, count);
    MW_NEW(run, sizes, count);
    for (size_t k = 0; k < count; k++) {
        classes.share[k] = classes.size[k] / (double)cut->n_units;
        MW_TRY(mw_format(run, &sizes[k], "%d", classes.size[k]));
    }
    if (count > 1 && classes.share[0] >= DOMINANT_SHARE)
        MW_TRY(mw_warn(run,
                       "Cluster 1 holds %.0f%% of the objects, so this cut only sets outliers "
                       "apart, and that cluster is stable by its size alone. Try a larger --k.",
                       100 * classes.share[0]));
    MW_TRY(mw_begin_classes_table(run, &classes));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, sizes}, MOST_SIZES_NAMED, &list));
    return mw_add_finding(run, "The %zu objects form %zu cluster%s, of size%s %s.", cut->n_units,
                          count, mw_plural(count), mw_plural(count), list);
}

mw_status mw_report_cut(mw_run *run, const mw_cuts *cuts, const mw_mode *objects,
                        const char *height_title)
{
    const mw_partition *cut = mw_chosen_cut(cuts);
    mw_crown crown;
    MW_TRY(report_sizes(run, cut));
    MW_TRY(mw_find_crown(run, &cuts->tree, cut->n_clusters, &crown));
    MW_TRY(mw_report_tree(run, &crown, objects, &cuts->stability, height_title));
    MW_TRY(mw_begin_mode_table(run, "clusters", objects));
    MW_TRY(mw_add_integer_column(run, "cluster", cut->cluster, 1));
    return mw_add_reliability_column(run, &cuts->stability);
}

static mw_status report_selection(mw_run *run, const mw_cuts *cuts)
{
    const size_t count = cuts->stability.n_partitions, k = mw_chosen_cut(cuts)->n_clusters;
    int32_t *sizes, *is_chosen;
    double *gaps;
    MW_NEW(run, sizes, count);
    MW_NEW(run, is_chosen, count);
    MW_NEW(run, gaps, count);
    is_chosen[cuts->stability.chosen] = 1;
    for (size_t s = 0; s < count; s++) {
        sizes[s] = (int32_t)cuts->stability.partitions[s].n_clusters;
        gaps[s] = gap_at(&cuts->tree, &cuts->stability.partitions[s]);
    }
    MW_TRY(mw_begin_table(run, "selection", count));
    MW_TRY(mw_add_integer_column(run, "k", sizes, 0));
    MW_TRY(mw_add_column_with_gaps(run, "gap", gaps, 1));
    MW_TRY(mw_add_integer_column(run, "chosen", is_chosen, 0));
    MW_TRY(mw_add_finding(run,
                          "Of the %zu sizes tried, the widest gap in the tree is at %zu "
                          "cluster%s.",
                          count, k, mw_plural(k)));
    MW_TRY(mw_add_procedure(run, "The tree was cut at the widest relative gap between its merges, "
                                 "weighted by the share of objects outside the largest cluster."));
    return mw_add_view(
        run,
        &(mw_view){.kind = "selection",
                   .title = "Choice of the number of clusters",
                   .caption = "How far the next merge lies above all earlier ones, weighted by "
                              "the share of objects outside the largest cluster. It has no "
                              "value for one cluster, or for more clusters than half the objects.",
                   .tables = MW_LABELS_OF("selection"),
                   .settings = MW_SETTINGS({"x", .text = "k"}, {"y", .text = "gap"},
                                           {"x-title", .text = "Clusters"})});
}

mw_status mw_validate_cut(mw_run *run, const mw_cuts *cuts, const mw_traits *traits)
{
    const mw_data table = {MW_TABLE,
                           .table = {cuts->tree.n_leaves, traits->count, traits->columns}};
    mw_profiling profiling = {&table, {traits->count}};
    if (cuts->stability.n_partitions > 1)
        MW_TRY(report_selection(run, cuts));
    MW_TRY(mw_report_stability(run, &cuts->stability));
    MW_NEW(run, profiling.columns.column, traits->count);
    for (size_t j = 0; j < traits->count; j++)
        profiling.columns.column[j] = &traits->columns[j];
    return mw_report_profiles(run, &profiling, mw_chosen_cut(cuts));
}
