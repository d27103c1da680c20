/* Saying which clusters are stable. */
#include "core/result.h"
#include "methods/clustering/partition/stability.h"

#include <math.h>

typedef enum verdict { STABLE, DOUBTFUL, UNSTABLE, N_VERDICTS } verdict;

static const char *const VERDICTS[N_VERDICTS] = {"stable", "doubtful", "unstable"};

/* Hennig's rules of thumb. */
static verdict judge(double jaccard)
{
    return jaccard >= 0.75 ? STABLE : jaccard >= 0.6 ? DOUBTFUL : UNSTABLE;
}

static double mean_jaccard(const mw_stability *stability, size_t partition)
{
    double sum = 0, count = 0;
    for (size_t k = 0; k < stability->partitions[partition].n_clusters; k++) {
        const double jaccard = stability->jaccard[partition][k];
        sum += isnan(jaccard) ? 0 : jaccard;
        count += !isnan(jaccard);
    }
    return sum / count;
}

mw_status mw_add_reliability_column(mw_run *run, const mw_stability *stability)
{
    if (stability->n_replicates == 0)
        return MW_OK;
    return mw_add_column_with_gaps(run, "reliability", stability->reliability, 1);
}

static mw_status add_verdicts(mw_run *run, mw_labels names, const int32_t *verdicts)
{
    const char **judged, *sentence = "Under the bootstrap", *list;
    MW_NEW(run, judged, names.count);
    for (int32_t kind = 0, n_clauses = 0; kind < N_VERDICTS; kind++) {
        size_t count = 0;
        for (size_t k = 0; k < names.count; k++)
            if (verdicts[k] == kind)
                judged[count++] = names.text[k];
        if (kind == STABLE)
            MW_TRY(mw_add_count(run, "stable_clusters", count));
        if (count == 0)
            continue;
        MW_TRY(mw_list_in_words(run, (mw_labels){count, judged}, 12, &list));
        MW_TRY(mw_format(run, &sentence, "%s%s cluster%s %s %s %s", sentence,
                         n_clauses++ ? ";" : ",", mw_plural(count), list, count == 1 ? "is" : "are",
                         VERDICTS[kind]));
    }
    return mw_add_finding(run, "%s.", sentence);
}

static mw_status report_clusters(mw_run *run, const mw_stability *stability)
{
    const mw_partition *partition = &stability->partitions[stability->chosen];
    const double *jaccard = stability->jaccard[stability->chosen];
    mw_labels names;
    int32_t *sizes, *verdicts;
    MW_TRY(mw_numbered_labels(run, "", partition->n_clusters, &names));
    MW_TRY(mw_count_members(run, partition, &sizes));
    MW_NEW(run, verdicts, names.count);
    for (size_t k = 0; k < names.count; k++)
        verdicts[k] = judge(jaccard[k]);
    MW_TRY(mw_begin_table(run, "stability", names.count));
    MW_TRY(mw_add_text_column(run, "cluster", NULL, names));
    MW_TRY(mw_add_integer_column(run, "size", sizes, 0));
    MW_TRY(mw_add_column_with_gaps(run, "jaccard", jaccard, 1));
    MW_TRY(mw_add_text_column(run, "verdict", verdicts, (mw_labels){N_VERDICTS, VERDICTS}));
    MW_TRY(add_verdicts(run, names, verdicts));
    return mw_add_view(
        run,
        &(mw_view){.kind = "bars",
                   .title = "Stability of each cluster",
                   .caption = "The mean overlap with the most similar cluster of each replicate. "
                              "From 0.75 a cluster is stable; below 0.6 do not trust it.",
                   .tables = MW_LABELS_OF("stability"),
                   .settings = MW_SETTINGS(
                       {"label", .text = "cluster"}, {"value", .text = "jaccard"},
                       {"x-title", .text = "Jaccard index"}, {"y-title", .text = "Cluster"},
                       {"rule-x", .text = "0.6,0.75"})});
}

static mw_status report_sizes(mw_run *run, const mw_stability *stability)
{
    const size_t count = stability->n_partitions;
    double *k, *jaccard;
    MW_NEW(run, k, count);
    MW_NEW(run, jaccard, count);
    for (size_t s = 0; s < count; s++) {
        k[s] = (double)stability->partitions[s].n_clusters;
        jaccard[s] = mean_jaccard(stability, s);
    }
    MW_TRY(mw_add_number(run, "jaccard", jaccard[stability->chosen]));
    MW_TRY(mw_add_number(run, "adjusted_rand", stability->adjusted_rand[stability->chosen]));
    MW_TRY(mw_begin_table(run, "agreement", count));
    MW_TRY(mw_add_column(run, "k", k, 1));
    MW_TRY(mw_add_column(run, "adjusted_rand", stability->adjusted_rand, 1));
    MW_TRY(mw_add_column(run, "jaccard", jaccard, 1));
    if (count == 1)
        return MW_OK;
    return mw_add_view(
        run, &(mw_view){.kind = "lines",
                        .title = "Stability for each number of clusters",
                        .caption = "1 means that every replicate gave the same partition. Prefer a "
                                   "number after which the lines fall.",
                        .tables = MW_LABELS_OF("agreement"),
                        .settings = MW_SETTINGS({"x", .text = "k"}, {"x-title", .text = "Clusters"},
                                                {"y", .text = "adjusted_rand,jaccard"},
                                                {"points", .text = "true"})});
}

mw_status mw_report_stability(mw_run *run, const mw_stability *stability)
{
    if (stability->n_replicates == 0)
        return MW_OK;
    MW_TRY(mw_add_count(run, "replicates", stability->n_replicates));
    MW_TRY(report_clusters(run, stability));
    MW_TRY(report_sizes(run, stability));
    return mw_add_procedure(
        run, "Stability was assessed by the Jaccard and adjusted Rand indices over %zu %s.",
        stability->n_replicates,
        stability->resampling == MW_RESAMPLE_SOFTLY
            ? "soft bootstrap replicates, with case weights uniform on 0.1 to 1.9"
            : "bootstrap samples, each compared on the cases that it drew");
}
