/* The tables of the rows and the columns, and their maps. */
#include "core/result.h"
#include "methods/scaling/ca/analysis.h"

#include <math.h>

enum { MOST_COLORS = 12, MOST_SETS = 4 };

/* The report shades more points than this as a density, and two densities would hide each other. */
enum { MOST_DRAWN = 5000 };

static const char *const TABLES[2][2] = {
    [MW_ACTIVE] = {"rows", "columns"},
    [MW_SUPPLEMENTARY] = {"supplementary-rows", "supplementary-columns"}};

/* A point at the centroid has no direction, and so no quality. */
mw_status mw_add_qualities(mw_run *run, const mw_cloud *cloud, mw_subset points, size_t n_dims)
{
    const size_t width = n_dims + 2;
    mw_matrix table;
    mw_labels names;
    MW_TRY(mw_scratch_matrix(run, points.labels.count, width, &table));
    for (size_t p = 0; p < table.n_rows; p++) {
        const size_t i = (size_t)points.index[p];
        const double *place = mw_row(cloud->principal, i), square = cloud->squared_distance[i];
        const double shown = mw_dot(place, place, n_dims);
        const double whole = square > 1e-13 ? fmax(square, shown) : NAN;
        double *row = mw_row(table, p);
        row[0] = shown / whole;
        row[1] = sqrt(square);
        for (size_t k = 0; k < n_dims; k++)
            row[2 + k] = place[k] * place[k] / whole;
    }
    MW_TRY(mw_numbered_labels(run, "cos2_", n_dims, &names));
    MW_TRY(mw_add_column_with_gaps(run, "quality", table.values, (ptrdiff_t)width));
    MW_TRY(mw_add_column(run, "distance", table.values + 1, (ptrdiff_t)width));
    for (size_t k = 0; k < n_dims; k++)
        MW_TRY(mw_add_column_with_gaps(run, names.text[k], table.values + 2 + k, (ptrdiff_t)width));
    return MW_OK;
}

static mw_status add_masses(mw_run *run, const mw_correspondence *solution, mw_side side,
                            mw_subset points)
{
    double *masses;
    MW_NEW_UNSET(run, masses, points.labels.count);
    for (size_t p = 0; p < points.labels.count; p++)
        masses[p] = solution->clouds[side].total[points.index[p]] / solution->total;
    return mw_add_column(run, "mass", masses, 1);
}

static mw_status add_contributions(mw_run *run, const mw_cloud *cloud, mw_subset points,
                                   size_t n_dims)
{
    mw_matrix shares;
    double *inertias;
    MW_TRY(mw_gather_points(run, points, mw_columns(cloud->standard, 0, n_dims), &shares));
    MW_NEW_UNSET(run, inertias, shares.n_rows);
    for (size_t p = 0; p < shares.n_rows; p++) {
        const double mass = cloud->mass[points.index[p]];
        inertias[p] = mass * cloud->squared_distance[points.index[p]];
        for (size_t k = 0; k < n_dims; k++)
            mw_row(shares, p)[k] *= mass * mw_row(shares, p)[k];
    }
    MW_TRY(mw_add_column(run, "inertia", inertias, 1));
    return mw_add_matrix(run, "contribution", shares.values, n_dims);
}

static mw_status add_spread(mw_run *run, mw_matrix spread, mw_subset points, size_t n_dims)
{
    mw_matrix rows;
    mw_labels names;
    MW_TRY(mw_gather_points(run, points, spread, &rows));
    MW_TRY(mw_numbered_labels(run, "variance", n_dims, &names));
    for (size_t k = 0; k < n_dims + (n_dims > 1); k++)
        MW_TRY(mw_add_column_with_gaps(run, k < n_dims ? names.text[k] : "covariance",
                                       rows.values + k, (ptrdiff_t)rows.stride));
    return MW_OK;
}

/* Without `levels`, the codes are numbered from 1. */
static mw_status add_codes(mw_run *run, const char *name, const int32_t *codes,
                           const mw_labels *levels, mw_subset points)
{
    int32_t *own;
    MW_NEW_UNSET(run, own, points.labels.count);
    for (size_t p = 0; p < points.labels.count; p++)
        own[p] = codes[points.index[p]];
    return levels ? mw_add_text_column(run, name, own, *levels)
                  : mw_add_integer_column(run, name, own, 1);
}

static mw_status add_groupings(mw_run *run, const mw_ca_analysis *job, mw_side side,
                               mw_subset points)
{
    const mw_counts *counts = &job->counts;
    const mw_trajectories *paths = &job->trajectories[side];
    if (side == MW_COLUMNS && counts->variable_of)
        MW_TRY(add_codes(run, "variable", counts->variable_of, &counts->variables, points));
    if (paths->count > 0) {
        MW_TRY(add_codes(run, "trajectory", paths->trajectory,
                         &(mw_labels){paths->count, paths->names}, points));
        MW_TRY(add_codes(run, "step", paths->step, NULL, points));
    }
    for (size_t j = 0; side == MW_ROWS && j < counts->annotations.count; j++) {
        const mw_column *column = counts->annotations.column[j];
        MW_TRY(add_codes(run, column->name, column->codes, &column->levels, points));
    }
    return MW_OK;
}

static mw_status add_points(mw_run *run, const mw_ca_analysis *job, mw_side side,
                            mw_point_kind kind, mw_subset points)
{
    const mw_cloud *cloud = &job->solution.clouds[side];
    const size_t n_dims = job->solution.spectrum.n_kept, mark = mw_mark(run);
    MW_TRY(mw_begin_coordinates(run, TABLES[kind][side], cloud, points, n_dims));
    MW_TRY(add_masses(run, &job->solution, side, points));
    MW_TRY(mw_add_qualities(run, cloud, points, n_dims));
    if (kind == MW_ACTIVE)
        MW_TRY(add_contributions(run, cloud, points, n_dims));
    if (job->spread[side].n_rows > 0)
        MW_TRY(add_spread(run, job->spread[side], points, n_dims));
    MW_TRY(add_groupings(run, job, side, points));
    mw_rewind(run, mark);
    return MW_OK;
}

typedef struct map {
    const char *title, *caption, *color;
    const char *tables[MOST_SETS], *sets;
    size_t n_tables;
    bool has_paths, has_ellipses;
} map;

static map new_map(const mw_ca_analysis *job, mw_side side, bool is_joint)
{
    if (is_joint)
        return (map){
            "Map of the rows and columns",
            "Rows that lie close together have similar profiles, and so have columns. A row "
            "and a column in the same direction from the centre occur together more than "
            "expected; the distance between them has no meaning."};
    if (!job->n_variables)
        return (map){side == MW_ROWS ? "Map of the rows" : "Map of the columns",
                     "Those that lie close together have similar profiles."};
    if (side == MW_ROWS)
        return (map){"Map of the cases", "Cases that lie close together gave similar answers."};
    return (map){"Map of the categories",
                 "Categories that lie close together are chosen by similar cases. Rare ones lie "
                 "far from the centre.",
                 job->counts.variables.count <= MOST_COLORS ? "variable" : NULL};
}

static mw_status put_on_map(mw_run *run, const mw_ca_analysis *job, mw_side side,
                            mw_point_kind kind, map *drawn)
{
    static const char *const names[2][2][2] = {
        {{"Rows", "Columns"}, {"Supplementary rows", "Supplementary columns"}},
        {{"Cases", "Categories"}, {"Supplementary cases", "Supplementary categories"}}};
    const char *name = names[job->n_variables > 0][kind][side];
    drawn->has_paths |= job->trajectories[side].count > 0;
    drawn->has_ellipses |= job->spread[side].n_rows > 0 && job->solution.spectrum.n_kept > 1;
    drawn->tables[drawn->n_tables++] = TABLES[kind][side];
    return mw_format(run, &drawn->sets, "%s%s%s", drawn->sets ? drawn->sets : "",
                     drawn->sets ? "," : "", name);
}

static mw_status title_axes(mw_run *run, const mw_spectrum *spectrum, const char **axes,
                            const char **titles)
{
    *axes = *titles = "";
    for (size_t k = 0; k < spectrum->n_kept; k++) {
        const double share = spectrum->values[k] * spectrum->values[k] / spectrum->total;
        MW_TRY(mw_format(run, axes, "%s%sdim%zu", *axes, k ? "," : "", k + 1));
        MW_TRY(mw_format(run, titles, "%s%sDimension %zu (%.3g%%)", *titles, k ? "," : "", k + 1,
                         100 * share));
    }
    return MW_OK;
}

static mw_status add_map(mw_run *run, const mw_spectrum *spectrum, const map *drawn)
{
    const bool is_plane = spectrum->n_kept > 1;
    const char *axes, *titles, *caption;
    MW_TRY(title_axes(run, spectrum, &axes, &titles));
    MW_TRY(mw_format(run, &caption, "%s%s%s", drawn->caption,
                     drawn->has_paths ? " Lines join ordered categories." : "",
                     drawn->has_ellipses ? " Ellipses are 95% bootstrap regions." : ""));
    const mw_value offered[] = {
        {"x", .text = "dim1"},
        {"y", .text = is_plane ? "dim2" : NULL},
        {"axes", .text = axes},
        {"axis-titles", .text = titles},
        {"sets", .text = drawn->sets},
        {"color", .text = drawn->color},
        {"rule-x", .text = "0"},
        {"rule-y", .text = is_plane ? "0" : NULL},
        {"path", .text = drawn->has_paths && is_plane ? "trajectory" : NULL},
        {"path-order", .text = drawn->has_paths ? "step" : NULL},
        {"ellipses", .text = drawn->has_ellipses ? "variance1,covariance,variance2" : NULL},
        {"wide", .text = "true"},
    };
    mw_value settings[MW_COUNT(offered)];
    size_t count = 0;
    for (size_t s = 0; s < MW_COUNT(offered); s++)
        if (offered[s].text)
            settings[count++] = offered[s];
    return mw_add_view(run, &(mw_view){"map",
                                       drawn->title,
                                       caption,
                                       {drawn->n_tables, drawn->tables},
                                       .settings = {count, settings}});
}

static mw_status add_contribution_chart(mw_run *run, const mw_ca_analysis *job)
{
    const char *values =
        job->solution.spectrum.n_kept > 1 ? "contribution1,contribution2" : "contribution1";
    return mw_add_view(run, &(mw_view){.kind = "bars",
                                       .title = job->n_variables ? "Which categories make the axes"
                                                                 : "Which columns make the axes",
                                       .caption = "Each one's share of a dimension's inertia.",
                                       .tables = MW_LABELS_OF("columns"),
                                       .settings = MW_SETTINGS({"value", .text = values},
                                                               {"x-title", .text = "Contribution"},
                                                               {"sort", .text = "descending"},
                                                               {"limit", .text = "15"})});
}

mw_status mw_report_ca_points(mw_run *run, const mw_ca_analysis *job)
{
    static const char *const components[] = {"components-1", "components-2"};
    const mw_spectrum *spectrum = &job->solution.spectrum;
    const size_t *n_active = job->solution.n_active;
    const bool is_joint =
        !job->n_variables && MW_MIN(n_active[MW_ROWS], n_active[MW_COLUMNS]) <= MOST_DRAWN;
    map maps[] = {new_map(job, MW_ROWS, is_joint), new_map(job, MW_COLUMNS, is_joint)};
    for (mw_point_kind kind = MW_ACTIVE; kind <= MW_SUPPLEMENTARY; kind++)
        for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++) {
            const mw_cloud *cloud = &job->solution.clouds[side];
            mw_subset points;
            MW_TRY(mw_list_points(run, cloud, job->counts.labels[side], kind, &points));
            if (points.labels.count == 0)
                continue;
            if (kind == MW_ACTIVE)
                MW_TRY(
                    mw_begin_coordinates(run, components[side], cloud, points, spectrum->n_kept));
            MW_TRY(add_points(run, job, side, kind, points));
            MW_TRY(put_on_map(run, job, side, kind, &maps[is_joint ? MW_COLUMNS : side]));
        }
    MW_TRY(add_map(run, spectrum, &maps[MW_COLUMNS]));
    if (!is_joint)
        MW_TRY(add_map(run, spectrum, &maps[MW_ROWS]));
    return add_contribution_chart(run, job);
}
