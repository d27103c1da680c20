#include "core/result.h"
#include "methods/multiway/components/components.h"
#include "methods/scaling/sources/report.h"

#include <math.h>

enum { MOST_DESCRIBED = 8, MOST_MEMBERS_NAMED = 8 };

/* Weights this nearly proportional leave two dimensions free to turn. */
static const double PROPORTIONAL = 0.9995, NEGLIGIBLE = 1e-5;

static const double NEARLY_ALL = 0.9;

static size_t extreme_row(mw_matrix matrix, size_t column, double sign)
{
    size_t found = 0;
    for (size_t row = 1; row < matrix.n_rows; row++)
        if (sign * mw_row(matrix, row)[column] > sign * mw_row(matrix, found)[column])
            found = row;
    return found;
}

static mw_status warn_of_loose_axes(mw_run *run, const mw_source_fit *fit)
{
    const mw_components weights = {1, {fit->weights}};
    const size_t n_dims = fit->weights.n_columns;
    mw_matrix congruences;
    if (mw_column_length(fit->weights, n_dims - 1) <=
        NEGLIGIBLE * mw_column_length(fit->weights, 0))
        return mw_warn(run,
                       "No source uses dimension %zu, so its coordinates mean nothing. Ask for "
                       "fewer --dims.",
                       n_dims);
    MW_TRY(mw_congruences(run, &weights, &weights, 1U, &congruences));
    for (size_t r = 0; r < n_dims; r++)
        for (size_t t = 0; t < r; t++)
            if (mw_row(congruences, r)[t] > PROPORTIONAL)
                return mw_warn(run,
                               "All sources weight dimensions %zu and %zu in the same proportion, "
                               "so the data do not fix the directions of these two axes.",
                               t + 1, r + 1);
    return MW_OK;
}

mw_status mw_report_common_space(mw_run *run, const mw_sources *sources, const mw_source_fit *fit)
{
    const mw_matrix x = fit->objects;
    const char *const *objects = sources->objects.labels.text;
    for (size_t r = 0; r < MW_MIN(x.n_columns, MOST_DESCRIBED); r++)
        MW_TRY(mw_add_finding(run,
                              "Dimension %zu runs from %.80s to %.80s, and counts most for %.80s.",
                              r + 1, objects[extreme_row(x, r, -1)], objects[extreme_row(x, r, 1)],
                              sources->sources.labels.text[extreme_row(fit->weights, r, 1)]));
    MW_TRY(warn_of_loose_axes(run, fit));
    MW_TRY(mw_begin_mode_table(run, "components-1", &sources->objects));
    MW_TRY(mw_add_matrix(run, "dim", x.values, x.n_columns));
    return mw_add_view(run, &(mw_view){.kind = "map",
                                       .title = "The common space",
                                       .caption =
                                           "Objects that lie close together are alike. Each source "
                                           "stretches these axes by the roots of its weights.",
                                       .tables = MW_LABELS_OF("components-1"),
                                       .settings = MW_SETTINGS({"axes", .text = "dim*"})});
}

/* A cluster of nearly all objects is known by those that it leaves out. */
static mw_status describe_cluster(mw_run *run, const mw_sources *sources, const mw_source_fit *fit,
                                  size_t cluster)
{
    const size_t n = sources->n_objects;
    const size_t size = (size_t)lround(pow(mw_column_length(fit->objects, cluster), 2));
    const bool names_others = size > MOST_MEMBERS_NAMED && n - size <= MOST_MEMBERS_NAMED;
    const char **names, *listed;
    size_t count = 0;
    if (size == 0)
        return mw_warn(run, "No source has any use for cluster %zu, which is empty. Lower --k.",
                       cluster + 1);
    MW_NEW(run, names, n);
    for (size_t i = 0; i < n; i++)
        if ((mw_row(fit->objects, i)[cluster] != 0) != names_others)
            names[count++] = sources->objects.labels.text[i];
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, MOST_MEMBERS_NAMED, &listed));
    return mw_add_finding(run, "Cluster %zu holds %s%s. It counts most for %.80s.", cluster + 1,
                          names_others ? "all but " : "", listed,
                          sources->sources.labels.text[extreme_row(fit->weights, cluster, 1)]);
}

mw_status mw_report_common_clusters(mw_run *run, const mw_sources *sources,
                                    const mw_source_fit *fit)
{
    for (size_t r = 0; r < fit->objects.n_columns; r++)
        MW_TRY(describe_cluster(run, sources, fit, r));
    if (!sources->dissimilarities &&
        pow(mw_column_length(fit->objects, 0), 2) > NEARLY_ALL * (double)sources->n_objects)
        MW_TRY(mw_add_finding(run, "Cluster 1 only sets a few extreme places apart. With --ranks, "
                                   "such places dominate less."));
    MW_TRY(mw_begin_mode_table(run, "memberships", &sources->objects));
    MW_TRY(mw_add_matrix(run, "cluster", fit->objects.values, fit->objects.n_columns));
    return mw_add_view(
        run, &(mw_view){.kind = "heatmap",
                        .title = "The clusters",
                        .caption = "A dark cell marks a member. An object may be in several "
                                   "clusters, or in none.",
                        .tables = MW_LABELS_OF("memberships"),
                        .settings = MW_SETTINGS({"sort", .text = "largest"},
                                                {"color-title", .text = "Member"})});
}
