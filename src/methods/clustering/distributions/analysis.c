/* From the input to a result: the tree, its cuts and their stability, and the tree of the means. */
#include "methods/clustering/distributions/analysis.h"

#include "methods/clustering/distributions/distributions.h"
#include "methods/clustering/distributions/input.h"
#include "methods/clustering/distributions/merge.h"

typedef struct analysis {
    mw_mode objects;
    mw_samples samples;
    mw_drawn all;
    mw_cuts cuts;
} analysis;

static mw_status refit(mw_run *run, const void *problem, const double *multipliers,
                       mw_partition *partitions)
{
    const analysis *job = problem;
    mw_drawn drawn;
    mw_samples samples;
    mw_ordered_tree grown;
    MW_TRY(mw_list_drawn(run, multipliers, job->samples.n_objects, &drawn));
    MW_TRY(mw_redraw_samples(run, &job->samples, &samples));
    MW_TRY(mw_grow_ordered_tree(run, &samples, &drawn, &grown));
    return mw_cut_replicate(run, &job->cuts, &drawn, &grown.tree, drawn.count, partitions);
}

/* Reweighting the objects alone can hardly move a tree that links the nearest pairs. */
static mw_status assess_stability(mw_run *run, mw_resampling resampling, analysis *job)
{
    const mw_samples *samples = &job->samples;
    mw_stability *stability = &job->cuts.stability;
    size_t n_observed = 0;
    for (size_t pair = 0; pair < samples->n_pairs; pair++)
        n_observed += mw_is_observed(samples, pair);
    const bool can_redraw = samples->are_counts && samples->n_values > n_observed;
    stability->resampling = can_redraw ? resampling : MW_RESAMPLE_ORDINARILY;
    stability->refit = refit;
    stability->problem = job;
    if (run->common->bootstrap > 0)
        MW_TRY(mw_add_procedure(run, "%s",
                                can_redraw ? "Each replicate drew every pair's values anew."
                                           : "The pairs had no samples to draw from, so each "
                                             "replicate drew objects only."));
    return mw_assess_stability(run, stability);
}

/* With one value for each pair, the algorithm is single linkage. */
static mw_status grow_mean_tree(mw_run *run, const analysis *job, mw_tree *tree)
{
    mw_samples means;
    mw_ordered_tree grown;
    MW_TRY(mw_reduce_to_means(run, &job->samples, &means));
    MW_TRY(mw_grow_ordered_tree(run, &means, &job->all, &grown));
    *tree = grown.tree;
    for (size_t m = 0; m + 1 < tree->n_leaves; m++)
        tree->merges[m].height =
            mw_mean_of_pair(&means, mw_pair_of(grown.merges[m].a, grown.merges[m].b));
    return MW_OK;
}

/* Adds its cut to the table that was begun last. */
static mw_status report_mean_tree(mw_run *run, const analysis *job)
{
    const mw_partition *chosen = mw_chosen_cut(&job->cuts);
    mw_tree tree;
    mw_partition cut;
    mw_crown crown;
    mw_agreement agreement;
    MW_TRY(grow_mean_tree(run, job, &tree));
    MW_TRY(mw_new_partition(run, chosen->n_units, chosen->n_clusters, &cut));
    MW_TRY(mw_cut_tree(run, &tree, &cut));
    MW_TRY(mw_order_clusters(run, NULL, &cut));
    MW_TRY(mw_add_integer_column(run, "mean_cluster", cut.cluster, 1));
    MW_TRY(mw_add_linkage(run, "mean-linkage", &tree, &job->objects));
    MW_TRY(mw_find_crown(run, &tree, cut.n_clusters, &crown));
    MW_TRY(mw_add_branches(run, "mean-branches", &crown, job->objects.labels,
                           &(mw_stability){.partitions = &cut, .n_partitions = 1}));
    MW_TRY(mw_add_dendrogram(run, "mean-branches", "For comparison: the tree of the means",
                             "Mean dissimilarity"));
    MW_NEW(run, agreement.jaccard, cut.n_clusters);
    MW_NEW(run, agreement.match, cut.n_clusters);
    MW_TRY(mw_compare_partitions(run, chosen, &cut, NULL, &agreement));
    MW_TRY(mw_add_number(run, "adjusted_rand_with_means", agreement.adjusted_rand));
    if (agreement.adjusted_rand > 1 - 1e-12)
        return mw_add_finding(run, "The tree of the pairs' means gives the same clusters.");
    return mw_add_finding(run,
                          "The tree of the pairs' means gives other clusters (adjusted Rand index "
                          "%.2f), so the shapes of the distributions matter.",
                          agreement.adjusted_rand);
}

static mw_status add_merges(mw_run *run, const analysis *job, const mw_ordered_merge *merges)
{
    static const char *const names[] = {"probability", "count", "mean", "q1", "median", "q3"};
    const mw_samples *samples = &job->samples;
    const mw_labels objects = job->objects.labels;
    const size_t count = objects.count - 1;
    double(*rows)[MW_COUNT(names)];
    const char **labels;
    int32_t *ends;
    MW_NEW(run, rows, count);
    MW_NEW(run, labels, count);
    MW_NEW(run, ends, 2 * count);
    for (size_t m = 0; m < count; m++) {
        const int32_t a = ends[m] = merges[m].a, b = ends[count + m] = merges[m].b;
        const size_t pair = mw_pair_of(a, b);
        MW_TRY(mw_format(run, &labels[m], "%s - %s", objects.text[a], objects.text[b]));
        rows[m][0] = merges[m].probability;
        rows[m][1] = samples->total[pair];
        rows[m][2] = mw_mean_of_pair(samples, pair);
        for (int quarter = 1; quarter <= 3; quarter++)
            rows[m][2 + quarter] = mw_quantile_of_pair(samples, pair, quarter / 4.0);
    }
    MW_TRY(mw_begin_labelled_table(run, "merges", (mw_labels){count, labels}));
    MW_TRY(mw_add_text_column(run, "a", ends, objects));
    MW_TRY(mw_add_text_column(run, "b", ends + count, objects));
    for (size_t column = 0; column < MW_COUNT(names); column++)
        MW_TRY(mw_add_column(run, names[column], &rows[0][column], MW_COUNT(names)));
    return mw_add_view(
        run,
        &(mw_view){.kind = "bars",
                   .title = "The pairs that decided the merges",
                   .caption = "The median and the quartiles of each pair's values. The "
                              "farthest pairs join whole clusters.",
                   .tables = MW_LABELS_OF("merges"),
                   .settings = MW_SETTINGS({"value", .text = "median"}, {"low", .text = "q1"},
                                           {"high", .text = "q3"}, {"dots", .text = "true"},
                                           {"sort", .text = "descending"}, {"limit", .text = "20"},
                                           {"x-title", .text = "Dissimilarity"})});
}

mw_status mw_analyse_distributions(mw_run *run, const mw_data *data, const void *options)
{
    const mw_distributions_options *asked = options;
    analysis job = {0};
    mw_traits traits = {0};
    mw_ordered_tree grown;
    MW_TRY(mw_read_samples(run, data, &job.objects, &job.samples, &traits));
    const mw_labels objects = job.objects.labels;
    MW_TRY(mw_read_info(run, asked->info, objects, &traits));
    MW_TRY(mw_list_drawn(run, NULL, objects.count, &job.all));
    mw_begin_stage(run, "tree");
    MW_TRY(mw_grow_ordered_tree(run, &job.samples, &job.all, &grown));
    if (grown.unlinked)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: no chain of measured pairs leads from \"%.100s\" to \"%.100s\". Add a "
                       "pair that links them, or cluster each part by itself with --where",
                       mw_source_name(data), objects.text[0], objects.text[grown.unlinked]);
    job.cuts.tree = grown.tree;
    MW_TRY(mw_choose_cut(run, asked->k, grown.n_distinct, "distinct objects", &job.cuts));
    MW_TRY(mw_add_procedure(run,
                            "The tree was grown by the exact order probabilities of %zu values, "
                            "pooled over both directions of each pair.",
                            job.samples.n_values));
    MW_TRY(assess_stability(run, asked->resampling, &job));
    MW_TRY(mw_report_cut(run, &job.cuts, &job.objects, "Chance of exceeding a random pair"));
    MW_TRY(report_mean_tree(run, &job));
    MW_TRY(add_merges(run, &job, grown.merges));
    return mw_validate_cut(run, &job.cuts, &traits);
}
