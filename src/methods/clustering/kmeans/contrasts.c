#include "methods/clustering/kmeans/contrasts.h"

#include "core/text.h"
#include "numeric/order.h"

#include <math.h>

enum { MOST_LISTED = 30, MOST_NAMED = 3 };

/* The variables that vary, by the share of their variance that stays within the clusters. */
static mw_status rank_variables(mw_run *run, const mw_cases *cases, const mw_centres *centres,
                                mw_keyed **ranked, size_t *count)
{
    const size_t n_variables = cases->variables.count;
    MW_NEW(run, *ranked, 2 * n_variables);
    *count = 0;
    for (size_t j = 0; j < n_variables; j++)
        if (cases->all.column_loss[j] > 0)
            (*ranked)[(*count)++] =
                (mw_keyed){centres->column_loss[j] / cases->all.column_loss[j], j};
    mw_sort_keyed(*ranked, *count, *ranked + n_variables);
    return MW_OK;
}

static mw_status describe(mw_run *run, mw_labels names, double explained)
{
    const char *leading;
    names.count = MW_MIN(MOST_NAMED, (names.count + 1) / 2);
    MW_TRY(mw_list_in_words(run, names, MOST_NAMED, &leading));
    MW_TRY(mw_add_finding(
        run, "The clusters differ most on %s, and explain %.0f%% of the variance of %.100s.",
        leading, 100 * explained, names.text[0]));
    return mw_add_view(
        run, &(mw_view){.kind = "heatmap",
                        .title = "What sets the clusters apart",
                        .caption = "How far each cluster's mean lies from that of all, in standard "
                                   "deviations. The variables that differ most come first.",
                        .tables = MW_LABELS_OF("contrasts"),
                        .settings = MW_SETTINGS({"columns", .text = "cluster*"},
                                                {"color-title", .text = "Standard deviations"})});
}

mw_status mw_report_contrasts(mw_run *run, const mw_cases *cases, const mw_centres *centres)
{
    const size_t n_clusters = centres->means.n_rows;
    mw_keyed *ranked;
    size_t count;
    MW_TRY(rank_variables(run, cases, centres, &ranked, &count));
    if (n_clusters < 2 || count == 0)
        return MW_OK;
    count = MW_MIN(count, MOST_LISTED);
    const char *names[MOST_LISTED];
    double explained[MOST_LISTED];
    mw_matrix contrasts;
    MW_TRY(mw_scratch_matrix(run, count, n_clusters, &contrasts));
    for (size_t v = 0; v < count; v++) {
        const size_t j = ranked[v].index;
        const double deviation = sqrt(cases->all.column_loss[j]) / sqrt(cases->all.mass[0]);
        names[v] = cases->variables.text[j];
        explained[v] = fmax(1 - ranked[v].key, 0);
        for (size_t k = 0; k < n_clusters; k++)
            mw_row(contrasts, v)[k] =
                (mw_row(centres->means, k)[j] - cases->all.means.values[j]) / deviation;
    }
    MW_TRY(mw_begin_labelled_table(run, "contrasts", (mw_labels){count, names}));
    MW_TRY(mw_add_matrix(run, "cluster", contrasts.values, n_clusters));
    MW_TRY(mw_add_column(run, "explained", explained, 1));
    return describe(run, (mw_labels){count, names}, explained[0]);
}
