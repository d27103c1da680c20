/* From counts to a result: the filter, the clusters and the views. */
#include "methods/scaling/filters/analysis.h"

#include "methods/clustering/cases/sizes.h"
#include "methods/clustering/kmeans/fit.h"
#include "methods/scaling/filters/sieve.h"

enum { LEAST_STARTS = 10, MOST_STARTS = 100, WORK_OF_STARTS = 2000000, MOST_ROUNDS = 2000 };
enum { MOST_MEMBERS_NAMED = 40 };

static const double USUAL_PERCENTILE = 25;

/* The super-distance matrix holds the Euclidean distances of these points, so k-means on it is
 * k-means on them. */
static mw_status cluster_by_kmeans(mw_run *run, const mw_counts *counts,
                                   const mw_doubled_space *space, mw_sizes sizes,
                                   mw_partition *partition)
{
    const mw_matrix points = space->points;
    mw_cases cases = {.source = counts->source, .points = {points}};
    mw_candidates candidates;
    size_t n_starts;
    MW_TRY(mw_finish_cases(run, &cases));
    MW_TRY(mw_list_candidates(run, &cases, sizes, &candidates));
    const size_t affordable = WORK_OF_STARTS / (points.n_rows * points.n_columns);
    MW_TRY(mw_count_starts(run, (int)MW_MIN(MOST_STARTS, MW_MAX(LEAST_STARTS, affordable)),
                           &n_starts));
    for (size_t s = 0; s < candidates.count; s++) {
        const mw_kmeans_problem problem = {.points = cases.points,
                                           .n_clusters = candidates.partitions[s].n_clusters,
                                           .limit = MOST_ROUNDS};
        mw_best_start best;
        MW_TRY(mw_search_kmeans(run, &problem, n_starts, 0, &best));
        const double loss = best.outcomes[best.start].loss;
        candidates.partitions[s] = mw_view_kmeans_model(&problem, best.model).partition;
        candidates.scores[s] = (mw_size_score){loss, 1 - loss / cases.all.loss};
    }
    MW_TRY(mw_choose_candidate(run, &cases, &candidates));
    *partition = candidates.partitions[candidates.chosen];
    const double fit = candidates.scores[candidates.chosen].explained;
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(
        mw_add_finding(run,
                       "K-means puts the rows and columns in %zu cluster%s, which explain %.1f%% "
                       "of their spread.",
                       partition->n_clusters, mw_plural(partition->n_clusters), 100 * fit));
    MW_TRY(mw_add_procedure(run,
                            "The rows and columns were clustered together by k-means on their "
                            "super-distance matrix, with the best of %zu starts.",
                            n_starts));
    return mw_report_candidates(run, &cases, &candidates);
}

static mw_status add_members(mw_run *run, const mw_partition *partition, const int32_t *cluster,
                             mw_labels labels, const char *name)
{
    const char **members, **lists;
    size_t *counts;
    MW_NEW(run, members, partition->n_clusters * MOST_MEMBERS_NAMED);
    MW_NEW(run, lists, partition->n_clusters);
    MW_NEW(run, counts, partition->n_clusters);
    for (size_t i = 0; i < labels.count; i++) {
        const size_t own = (size_t)cluster[i], place = counts[own]++;
        if (place < MOST_MEMBERS_NAMED)
            members[own * MOST_MEMBERS_NAMED + place] = labels.text[i];
    }
    for (size_t c = 0; c < partition->n_clusters; c++)
        MW_TRY(mw_list_in_words(run, (mw_labels){counts[c], members + c * MOST_MEMBERS_NAMED},
                                MOST_MEMBERS_NAMED, &lists[c]));
    return mw_add_text_column(run, name, NULL, (mw_labels){partition->n_clusters, lists});
}

static mw_status report_clusters(mw_run *run, const mw_doubled_space *space,
                                 mw_partition *partition)
{
    const mw_labels rows = space->of_side[MW_ROWS];
    int32_t *sizes, *numbers;
    MW_TRY(mw_order_clusters(run, NULL, partition));
    MW_TRY(mw_count_members(run, partition, &sizes));
    MW_NEW_UNSET(run, numbers, partition->n_clusters);
    for (size_t c = 0; c < partition->n_clusters; c++)
        numbers[c] = (int32_t)c;
    MW_TRY(mw_add_count(run, "k", partition->n_clusters));
    MW_TRY(mw_begin_labelled_table(run, "clusters", space->labels));
    MW_TRY(mw_add_integer_column(run, "cluster", partition->cluster, 1));
    MW_TRY(mw_add_sets(run, space));
    MW_TRY(mw_begin_table(run, "classes", partition->n_clusters));
    MW_TRY(mw_add_integer_column(run, "cluster", numbers, 1));
    MW_TRY(mw_add_integer_column(run, "size", sizes, 0));
    MW_TRY(add_members(run, partition, partition->cluster + rows.count, space->of_side[MW_COLUMNS],
                       "columns"));
    return add_members(run, partition, partition->cluster, rows, "rows");
}

static mw_status add_filter_views(mw_run *run, const mw_filters_options *options, double percentile)
{
    const char *start;
    MW_TRY(mw_format(run, &start, "%g", percentile));
    if (options->nearest.given)
        MW_TRY(mw_add_view(
            run,
            &(mw_view){.kind = "heatmap",
                       .title = "The nearest of each row and each column",
                       .caption = "The rows that are filled in under a column form its cluster.",
                       .tables = MW_LABELS_OF("filtered"),
                       .settings = MW_SETTINGS({"color-title", .text = "Distance"},
                                               {"small-is-dark", .text = "true"},
                                               {"wide", .text = "true"})}));
    return mw_add_view(
        run,
        &(mw_view){.kind = "filters",
                   .title = "Distances through a percentile filter",
                   .caption = "The rows that are filled in under a column form its cluster, and "
                              "clusters may overlap. Move the slider to tighten or loosen them.",
                   .tables = MW_LABELS_OF("distances"),
                   .settings = MW_SETTINGS({"percentile", .text = start})});
}

static mw_status add_other_views(mw_run *run, bool by_kmeans)
{
    if (by_kmeans)
        MW_TRY(mw_add_view(run, &(mw_view){.kind = "table",
                                           .title = "K-means clusters",
                                           .caption = "Rows and columns that lie together in the "
                                                      "doubled space.",
                                           .tables = MW_LABELS_OF("classes"),
                                           .settings = MW_SETTINGS({"wide", .text = "true"})}));
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Discrepancy angles",
                        .caption = "Between the rows' axis and the columns', for each dimension. A "
                                   "joint map is true only near 0°.",
                        .tables = MW_LABELS_OF("dimensions"),
                        .settings =
                            MW_SETTINGS({"label", .text = "dimension"}, {"value", .text = "angle"},
                                        {"limit", .text = "12"}, {"x-title", .text = "Degrees"},
                                        {"y-title", .text = "Dimension"})}));
    return mw_add_view(run, &(mw_view){.kind = "table",
                                       .title = "Row and column minima",
                                       .caption = "Each row's nearest column, and each column's "
                                                  "nearest row.",
                                       .tables = MW_LABELS_OF("minima")});
}

mw_status mw_analyse_by_filters(mw_run *run, const mw_data *data, const void *options)
{
    const mw_filters_options *asked = options;
    if (asked->percentile.given && asked->nearest.given)
        return mw_fail(run, MW_BAD_USAGE,
                       "--percentile and --nearest are two different filters. Give one of them");
    const double percentile = asked->percentile.given ? asked->percentile.value : USUAL_PERCENTILE;
    mw_counts counts;
    mw_doubled_space space;
    mw_matrix kept;
    mw_partition partition;
    MW_TRY(
        mw_read_counts(run, data, &(mw_count_rules){asked->multiple, asked->as_counts}, &counts));
    MW_TRY(mw_double_space(run, &counts, asked->cross_term, &space));
    MW_TRY(mw_report_minima(run, &space));
    MW_TRY(asked->nearest.given
               ? mw_filter_by_rank(run, &space, (size_t)asked->nearest.value, &kept)
               : mw_filter_by_percentile(run, &space, percentile, &kept));
    MW_TRY(mw_report_links(run, &space, kept));
    MW_TRY(add_filter_views(run, asked, percentile));
    MW_TRY(asked->k.count > 0 ? cluster_by_kmeans(run, &counts, &space, asked->k, &partition)
                              : mw_join_linked(run, kept, &partition));
    MW_TRY(report_clusters(run, &space, &partition));
    return add_other_views(run, asked->k.count > 0);
}
