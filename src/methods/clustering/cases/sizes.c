#include "methods/clustering/cases/sizes.h"

#include <math.h>

mw_status mw_list_candidates(mw_run *run, const mw_cases *cases, mw_sizes sizes,
                             mw_candidates *candidates)
{
    size_t n_distinct;
    MW_TRY(mw_count_distinct(run, &cases->points, mw_largest_size(sizes), NULL, &n_distinct));
    *candidates = (mw_candidates){0};
    MW_TRY(mw_new_partitions(run, cases->points.rows.n_rows, sizes, n_distinct, "distinct rows",
                             &candidates->partitions, &candidates->count));
    MW_NEW(run, candidates->scores, candidates->count);
    return MW_OK;
}

/* NaN for one cluster and for a cluster to each case; infinite for any other exact fit. */
static double pseudo_f(const mw_cases *cases, const mw_candidates *candidates, size_t s)
{
    const double k = (double)candidates->partitions[s].n_clusters;
    const double explained = candidates->scores[s].explained;
    if (k == 1 || k >= cases->n_cases)
        return NAN;
    return explained / (k - 1) / ((1 - explained) / (cases->n_cases - k));
}

mw_status mw_choose_candidate(mw_run *run, const mw_cases *cases, mw_candidates *candidates)
{
    double best = -INFINITY;
    for (size_t s = 0; s < candidates->count; s++)
        if (pseudo_f(cases, candidates, s) > best) {
            best = pseudo_f(cases, candidates, s);
            candidates->chosen = s;
        }
    MW_TRY(mw_add_count(run, "k", candidates->partitions[candidates->chosen].n_clusters));
    MW_TRY(mw_add_number(run, "loss", candidates->scores[candidates->chosen].loss));
    return isfinite(best) ? mw_add_number(run, "calinski_harabasz", best) : MW_OK;
}

static mw_status add_selection(mw_run *run, const mw_cases *cases, const mw_candidates *candidates)
{
    static const char *const names[] = {"k", "loss", "fit", "calinski_harabasz", "chosen"};
    double(*rows)[MW_COUNT(names)];
    MW_NEW(run, rows, candidates->count);
    for (size_t s = 0; s < candidates->count; s++) {
        const double index = pseudo_f(cases, candidates, s);
        rows[s][0] = (double)candidates->partitions[s].n_clusters;
        rows[s][1] = candidates->scores[s].loss;
        rows[s][2] = candidates->scores[s].explained;
        rows[s][3] = isfinite(index) ? index : NAN;
        rows[s][4] = s == candidates->chosen;
    }
    MW_TRY(mw_begin_table(run, "selection", candidates->count));
    for (size_t column = 0; column < MW_COUNT(names); column++)
        MW_TRY(mw_add_column_with_gaps(run, names[column], &rows[0][column], MW_COUNT(names)));
    return MW_OK;
}

mw_status mw_report_candidates(mw_run *run, const mw_cases *cases, const mw_candidates *candidates)
{
    if (candidates->count == 1)
        return MW_OK;
    const size_t k = candidates->partitions[candidates->chosen].n_clusters;
    const bool at_end = candidates->chosen + 1 == candidates->count &&
                        candidates->scores[candidates->chosen].explained < 1;
    MW_TRY(add_selection(run, cases, candidates));
    MW_TRY(mw_add_finding(
        run, "Of the %zu sizes tried, the Calinski-Harabasz index prefers %zu cluster%s.%s",
        candidates->count, k, mw_plural(k),
        at_end ? " That is at the end of the range, so a larger size may be better still." : ""));
    MW_TRY(mw_add_procedure(run, "The number of clusters was chosen by the Calinski-Harabasz "
                                 "index."));
    return mw_add_view(
        run, &(mw_view){.kind = "selection",
                        .title = "Choice of the number of clusters",
                        .caption = "Look for a peak in the index, and an elbow in the loss. The "
                                   "index has no value for one cluster or for an exact fit.",
                        .tables = MW_LABELS_OF("selection"),
                        .settings = MW_SETTINGS({"x", .text = "k"}, {"x-title", .text = "Clusters"},
                                                {"y", .text = "calinski_harabasz,loss"})});
}
