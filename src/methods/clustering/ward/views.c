#include "methods/clustering/ward/views.h"

#include "methods/clustering/cases/plane.h"
#include "methods/clustering/tree/output.h"
#include "methods/clustering/ward/agglomerate.h"

#include <float.h>

/* Of more, the heatmap takes an even sample, lest their tree cost more than the analysis. */
enum { MOST_COLUMNS = 2000 };

/* The mean of the rows under each tip. A tip of no mass takes that of its rows alike. */
static mw_status average_tips(mw_run *run, mw_points points, const mw_partition *tips,
                              mw_centres *centres)
{
    double *masses, least = INFINITY;
    MW_NEW(run, masses, tips->n_units);
    for (size_t i = 0; i < tips->n_units; i++)
        least = mw_mass(&points, i) > 0 ? MW_MIN(least, mw_mass(&points, i)) : least;
    for (size_t i = 0; i < tips->n_units; i++)
        masses[i] = MW_MAX(mw_mass(&points, i), 1e-9 * least);
    return mw_find_centres(run, &(mw_points){points.rows, masses}, tips, centres);
}

/* For values, the tips' means in standard deviations from the overall mean; for profiles, their
 * ratios to the average profile, less 1. A row for each variable shown. */
static mw_status express_columns(mw_run *run, const mw_cases *cases, mw_matrix means,
                                 mw_points *columns, mw_labels *shown)
{
    const size_t count = MW_MIN(means.n_columns, MOST_COLUMNS);
    const char **names;
    double *masses;
    MW_NEW(run, names, count);
    MW_NEW(run, masses, count);
    MW_TRY(mw_scratch_matrix(run, count, means.n_rows, &columns->rows));
    columns->masses = masses;
    *shown = (mw_labels){count, names};
    for (size_t s = 0; s < count; s++) {
        const size_t j = s * means.n_columns / count;
        const double centre = cases->all.means.values[j];
        const double unit =
            mw_are_profiles(cases) ? centre : sqrt(cases->all.column_loss[j] / cases->all.mass[0]);
        names[s] = cases->variables.text[j];
        masses[s] = mw_are_profiles(cases) ? MW_MAX(centre * centre, DBL_EPSILON) : 1;
        for (size_t t = 0; t < means.n_rows && unit > 0; t++)
            mw_row(columns->rows, s)[t] = (mw_row(means, t)[j] - centre) / unit;
    }
    return MW_OK;
}

/* Ward's tree of the columns, with each tip of the rows counting by its mass. */
static mw_status grow_column_tree(mw_run *run, const mw_cases *cases, const mw_centres *tips,
                                  mw_points columns, mw_tree *tree)
{
    double *scale;
    int32_t *twins;
    size_t n_distinct;
    MW_NEW(run, scale, tips->means.n_rows);
    for (size_t t = 0; t < tips->means.n_rows; t++)
        scale[t] = sqrt(tips->mass[t] / cases->all.mass[0]);
    MW_TRY(mw_scratch_copy(run, columns.rows, &columns.rows));
    mw_scale_columns(columns.rows, scale, columns.rows);
    MW_TRY(mw_find_ward_twins(run, &columns, &twins));
    return mw_grow_ward_tree(run, &columns, twins, (mw_criterion){0}, tree, &n_distinct);
}

static mw_status add_heat(mw_run *run, mw_points columns, const mw_partition *column_tips,
                          bool are_squares)
{
    mw_centres blocks;
    mw_matrix heat;
    MW_TRY(average_tips(run, columns, column_tips, &blocks));
    MW_TRY(mw_scratch_matrix(run, blocks.means.n_columns, blocks.means.n_rows, &heat));
    mw_transpose(blocks.means, heat);
    for (size_t cell = 0; are_squares && cell < heat.n_rows * heat.n_columns; cell++)
        heat.values[cell] = sqrt(MW_MAX(0, heat.values[cell]));
    return mw_add_matrix_part(run, "heat", heat.values, heat.n_rows, heat.n_columns);
}

mw_status mw_add_ward_heatmap(mw_run *run, const mw_cases *cases, const mw_crown *crown)
{
    const bool are_distances = cases->points.are_distances;
    mw_centres tips;
    mw_points columns = {.masses = cases->points.masses};
    mw_crown column_crown = *crown;
    mw_tree column_tree;
    MW_TRY(average_tips(run, cases->points, &crown->tips, &tips));
    if (are_distances) {
        MW_TRY(mw_scratch_matrix(run, tips.means.n_columns, tips.means.n_rows, &columns.rows));
        mw_transpose(tips.means, columns.rows);
    } else {
        mw_labels shown;
        MW_TRY(express_columns(run, cases, tips.means, &columns, &shown));
        MW_TRY(grow_column_tree(run, cases, &tips, columns, &column_tree));
        MW_TRY(mw_find_crown(run, &column_tree, 1, &column_crown));
        MW_TRY(mw_add_branches(run, "column-branches", &column_crown, shown, NULL));
    }
    MW_TRY(add_heat(run, columns, &column_crown.tips, are_distances));
    const char *tables[] = {"branches", "column-branches"};
    const char *unit = are_distances            ? "Distance"
                       : mw_are_profiles(cases) ? "Observed / expected - 1"
                                                : "Standard deviations from the mean";
    return mw_add_view(
        run,
        &(mw_view){.kind = "dendrogram",
                   .title = "Ordered heatmap",
                   .caption = "Rows and columns stand in the order of their trees, so clusters "
                              "show as blocks. A number in brackets is a branch of that many, "
                              "averaged.",
                   .tables = {are_distances ? 1 : 2, tables},
                   .parts = MW_LABELS_OF("heat"),
                   .settings = MW_SETTINGS({"color-title", .text = unit})});
}

/* Each branch's centre: its mass, and then its mass times each coordinate. */
static mw_status sum_branches(mw_run *run, const mw_cases *cases, const mw_crown *crown,
                              const mw_plane *plane, mw_matrix *sums)
{
    mw_centres tips;
    MW_TRY(
        average_tips(run, (mw_points){plane->places, cases->points.masses}, &crown->tips, &tips));
    MW_TRY(mw_scratch_matrix(run, crown->n_branches, 3, sums));
    for (size_t branch = 0; branch + 1 < crown->n_branches; branch++) {
        double *own = mw_row(*sums, branch);
        if (branch < crown->tips.n_clusters) {
            own[0] = tips.mass[branch];
            mw_add_multiple(own[0], mw_row(tips.means, branch), own + 1, 2);
        }
        mw_add_multiple(1, own, mw_row(*sums, crown->parent[branch]), 3);
    }
    return MW_OK;
}

mw_status mw_add_ward_plane(mw_run *run, const mw_cases *cases, const mw_crown *crown)
{
    const size_t n_ends = 2 * (crown->n_branches - 1);
    mw_plane plane;
    mw_matrix sums, ends;
    int32_t *series;
    MW_TRY(mw_find_plane(run, cases, &plane));
    MW_TRY(sum_branches(run, cases, crown, &plane, &sums));
    MW_TRY(mw_scratch_matrix(run, n_ends, 2, &ends));
    MW_NEW(run, series, n_ends);
    for (size_t end = 0; end < n_ends; end++) {
        series[end] = (int32_t)(end / 2);
        const double *sum = mw_row(sums, end % 2 ? crown->parent[series[end]] : series[end]);
        mw_add_multiple(1 / sum[0], sum + 1, mw_row(ends, end), 2);
    }
    MW_TRY(mw_begin_table(run, "plane-tree", n_ends));
    MW_TRY(mw_add_integer_column(run, "series", series, 1));
    MW_TRY(mw_add_matrix(run, "dim", ends.values, 2));
    return mw_report_plane(run, cases, &plane, "plane-tree");
}
