#include "methods/scaling/stress/output.h"

#include <string.h>

enum { MOST_SHEPARD_ROWS = 200000, MOST_CURVE_POINTS = 1000, MOST_COLOURS = 20 };

/* A map has collapsed if a share of its cells lie within some part of the usual distance: a few
 * very close with next to no stress, or else a great many fairly close. */
static const struct {
    double most_stress, part, share;
} COLLAPSES[] = {{0.01, 0.01, 0.05}, {INFINITY, 0.05, 1.0 / 3}};

static bool is_of_duplicates(const mw_scaling *s, size_t cell)
{
    const uint16_t *members = s->members + cell * s->arity;
    return s->proximities[cell] == s->identity ||
           (members[0] == members[1] && members[0] == members[s->arity - 1]);
}

/* The share of the cells that have shrunk, or 0 if the map has not collapsed. */
static double share_collapsed(const mw_map *map)
{
    const mw_scaling *s = map->shepard.scaling;
    const double *distances = map->shepard.distances;
    const double usual = sqrt(mw_dot(distances, distances, s->n_cells) / (double)s->n_cells);
    for (size_t kind = 0; kind < MW_COUNT(COLLAPSES); kind++) {
        size_t n_shrunk = 0;
        if (map->stress.value[MW_STRESS_1] >= COLLAPSES[kind].most_stress)
            continue;
        for (size_t cell = 0; cell < s->n_cells; cell++)
            n_shrunk +=
                distances[cell] < COLLAPSES[kind].part * usual && !is_of_duplicates(s, cell);
        if (n_shrunk > 1 && (double)n_shrunk >= COLLAPSES[kind].share * (double)s->n_cells)
            return (double)n_shrunk / (double)s->n_cells;
    }
    return 0;
}

static const char *farthest_object(const mw_map *map)
{
    const mw_labels objects = map->shepard.scaling->objects.labels;
    size_t farthest = 0;
    for (size_t i = 1; i < objects.count; i++)
        if (fabs(*mw_row(map->points, i)) > fabs(*mw_row(map->points, farthest)))
            farthest = i;
    return objects.text[farthest];
}

mw_status mw_warn_of_degeneracy(mw_run *run, const mw_map *map, const char *name,
                                mw_map_health *health)
{
    const mw_scaling *s = map->shepard.scaling;
    const size_t dims = map->points.n_columns;
    const size_t n_free = (map->points.n_rows - 1) * dims - dims * (dims - 1) / 2 - 1;
    *health = MW_SOUND;
    if (s->level != MW_ORDINAL)
        return MW_OK;
    const double shrunk = share_collapsed(map);
    if (shrunk > 0) {
        *health = MW_COLLAPSED;
        return mw_warn(run,
                       "%s is degenerate: it has collapsed into a few points, with %.0f%% of the "
                       "%s at next to no distance, so its low stress means nothing. Some groups or "
                       "outliers lie far from all else, \"%.100s\" the farthest. %s.",
                       name, 100 * shrunk, mw_cell_noun(s), farthest_object(map),
                       s->arity == 2 ? "Map each group by itself, or use mds --level interval"
                                     : "Leave out rare objects, or use --ties secondary");
    }
    if (s->n_cells >= 2 * n_free)
        return MW_OK;
    *health = MW_UNDERDETERMINED;
    return mw_warn(run,
                   "%s has %zu free coordinates for only %zu %s, so even random data would have a "
                   "low stress. Use fewer dimensions or more objects.",
                   name, n_free, s->n_cells, mw_cell_noun(s));
}

/* An object's stress is that of its cells, against an even part of the whole map's norm. */
static mw_status add_points(mw_run *run, const mw_map *map, mw_column_list traits)
{
    const mw_shepard *shepard = &map->shepard;
    const mw_scaling *s = shepard->scaling;
    const size_t n = mw_count_objects(s);
    double *share, *stress, *weight, total = 0, total_weight = 0;
    MW_NEW(run, share, n);
    MW_NEW(run, stress, n);
    MW_NEW(run, weight, n);
    const double unit = s->level == MW_RATIO ? fabs(s->span) : 1;
    for (size_t cell = 0; cell < s->n_cells; cell++) {
        const double residual = (shepard->distances[cell] - shepard->disparities[cell]) / unit;
        for (size_t m = cell * s->arity; m < (cell + 1) * s->arity; m++) {
            share[s->members[m]] += mw_cell_weight(s, cell) * residual * residual;
            weight[s->members[m]] += mw_cell_weight(s, cell);
        }
    }
    for (size_t i = 0; i < n; i++) {
        total += share[i];
        total_weight += weight[i];
    }
    for (size_t i = 0; i < n; i++) {
        share[i] = total > 0 ? share[i] / total : 1 / (double)n;
        stress[i] =
            map->stress.value[mw_loss_formula(s)] * sqrt(share[i] * total_weight / weight[i]);
    }
    MW_TRY(mw_begin_mode_table(run, "points", &s->objects));
    MW_TRY(mw_add_column(run, "stress", stress, 1));
    MW_TRY(mw_add_column(run, "share", share, 1));
    for (size_t j = 0; j < traits.count; j++)
        MW_TRY(mw_add_copy_of_column(run, traits.column[j]));
    return MW_OK;
}

static mw_status add_summary(mw_run *run, const mw_map *map)
{
    static const char *const levels[] = {"ordinal", "interval", "ratio"};
    const mw_scaling *s = map->shepard.scaling;
    const size_t dims = map->points.n_columns;
    const double loss = map->stress.value[mw_loss_formula(s)];
    mw_map_health health;
    MW_TRY(mw_warn_of_degeneracy(run, map, "The map", &health));
    MW_TRY(mw_add_number(run, "loss", loss));
    MW_TRY(mw_add_number(run, "fit", fmax(1 - loss * loss, 0)));
    MW_TRY(mw_add_number(run, "stress_1", map->stress.value[MW_STRESS_1]));
    MW_TRY(mw_add_number(run, "stress_2", map->stress.value[MW_STRESS_2]));
    MW_TRY(mw_add_count(run, "dims", dims));
    MW_TRY(mw_add_count(run, "objects", mw_count_objects(s)));
    MW_TRY(mw_add_count(run, mw_cell_noun(s), s->n_cells));
    MW_TRY(mw_add_flag(run, "degenerate", health == MW_COLLAPSED));
    MW_TRY(mw_add_finding(run,
                          "A map of the %zu objects in %zu dimension%s reproduces %s of %zu %s "
                          "with a stress %d of %.3f, where 0 is perfect.",
                          mw_count_objects(s), dims, mw_plural(dims),
                          s->level == MW_ORDINAL ? "the order" : "the proximities", s->n_cells,
                          mw_cell_noun(s), (int)mw_loss_formula(s) + 1, loss));
    const char *ties = s->ties_approach == MW_PRIMARY_TIES
                           ? ", with the primary approach to ties"
                           : ", with the secondary approach to ties";
    return mw_add_procedure(
        run,
        "The %s were scaled at the %s level%s, by minimising Kruskal's %sstress "
        "%d with a quasi-Newton method. The first start was classical scaling. "
        "The map was centred and turned to its principal axes.",
        s->kind == MW_SIMILARITY ? "similarities" : "dissimilarities", levels[s->level],
        s->level == MW_ORDINAL ? ties : "", s->weights ? "weighted " : "", (int)s->formula + 1);
}

/* The first trait that sorts the objects into a few groups. */
static const char *choose_colour(mw_column_list traits, size_t n_objects)
{
    for (size_t j = 0; j < traits.count; j++) {
        const size_t n_levels = traits.column[j]->levels.count;
        if (n_levels > 1 && n_levels <= MOST_COLOURS && n_levels < n_objects)
            return traits.column[j]->name;
    }
    return NULL;
}

mw_status mw_report_map(mw_run *run, const mw_map *map, mw_column_list traits)
{
    const mw_scaling *s = map->shepard.scaling;
    const size_t dims = map->points.n_columns;
    MW_TRY(mw_begin_mode_table(run, "components-1", &s->objects));
    MW_TRY(mw_add_matrix(run, "dim", map->points.values, dims));
    MW_TRY(add_points(run, map, traits));
    return add_summary(run, map);
}

mw_status mw_show_map(mw_run *run, const mw_map *map, mw_column_list traits)
{
    const mw_scaling *s = map->shepard.scaling;
    const size_t dims = map->points.n_columns;
    return mw_add_view(
        run, &(mw_view){.kind = "map",
                        .title = "Map",
                        .caption = "Objects that are alike lie close together. Only the distances "
                                   "have meaning: the map may be turned or mirrored.",
                        .tables = MW_LABELS_OF("components-1", "points"),
                        .settings = MW_SETTINGS(
                            MW_MAP_AXES(dims), {"join", .text = "points"}, {"wide", .text = "true"},
                            {"color", .text = choose_colour(traits, mw_count_objects(s))})});
}

/* The cell in row `row` of an even sample of `n_rows` that has the first and the last. */
static size_t sampled_cell(const mw_scaling *s, size_t row, size_t n_rows)
{
    return n_rows > 1 ? row * (s->n_cells - 1) / (n_rows - 1) : 0;
}

static mw_status add_sample(mw_run *run, const mw_scaling *s, const char *name,
                            const double *values, size_t n_rows)
{
    double *sample;
    MW_NEW_UNSET(run, sample, n_rows);
    for (size_t row = 0; row < n_rows; row++)
        sample[row] = values[sampled_cell(s, row, n_rows)];
    return mw_add_column(run, name, sample, 1);
}

static mw_status add_shepard_table(mw_run *run, const mw_shepard *shepard)
{
    static const char *const names[] = {"first", "second", "third"};
    const mw_scaling *s = shepard->scaling;
    const size_t n_rows = MW_MIN(s->n_cells, MOST_SHEPARD_ROWS);
    int32_t *members;
    MW_NEW_UNSET(run, members, n_rows);
    MW_TRY(mw_begin_table(run, "shepard", n_rows));
    for (size_t m = 0; m < MW_MIN(s->arity, MW_COUNT(names)); m++) {
        for (size_t row = 0; row < n_rows; row++)
            members[row] = s->members[sampled_cell(s, row, n_rows) * s->arity + m];
        MW_TRY(mw_add_text_column(run, names[m], members, s->objects.labels));
    }
    MW_TRY(add_sample(run, s, "proximity", s->proximities, n_rows));
    MW_TRY(add_sample(run, s, "distance", shepard->distances, n_rows));
    MW_TRY(add_sample(run, s, "disparity", shepard->disparities, n_rows));
    return s->weights ? add_sample(run, s, "weight", s->weights, n_rows) : MW_OK;
}

/* Within a primary tie the disparities are in no order, so the sample is sorted. */
static mw_status add_transformation(mw_run *run, const mw_shepard *shepard)
{
    const mw_scaling *s = shepard->scaling;
    const size_t n_rows = MW_MIN(s->n_cells, MOST_CURVE_POINTS);
    mw_keyed *curve;
    MW_NEW_UNSET(run, curve, 2 * n_rows);
    for (size_t row = 0; row < n_rows; row++)
        curve[row] = (mw_keyed){shepard->disparities[sampled_cell(s, row, n_rows)], row};
    mw_sort_keyed(curve, n_rows, curve + n_rows);
    MW_TRY(mw_begin_table(run, "transformation", n_rows));
    MW_TRY(add_sample(run, s, "proximity", s->proximities, n_rows));
    return mw_add_column(run, "distance", &curve->key, sizeof *curve / sizeof curve->key);
}

mw_status mw_report_diagnostics(mw_run *run, const mw_map *map, mw_sizes dims)
{
    const mw_scaling *s = map->shepard.scaling;
    const char *stress = mw_loss_formula(s) == MW_STRESS_1 ? "Stress 1" : "Stress 2";
    MW_TRY(add_shepard_table(run, &map->shepard));
    MW_TRY(add_transformation(run, &map->shepard));
    MW_TRY(mw_add_view(
        run,
        &(mw_view){
            .kind = "scatter",
            .title = "Shepard diagram",
            .caption = "The map's distances against the data. Stress is the scatter about "
                       "the line; a line of a few large steps is the sign of a collapsed map.",
            .tables = MW_LABELS_OF("shepard", "transformation"),
            .settings = MW_SETTINGS(
                {"x", .text = "proximity"}, {"y", .text = "distance"},
                {"curves", .text = "transformation"}, {"y-title", .text = "Distance"},
                {"x-title", .text = s->kind == MW_SIMILARITY ? "Similarity" : "Dissimilarity"})}));
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Stress per point",
                        .caption = "The objects that the map places least well come first.",
                        .tables = MW_LABELS_OF("points"),
                        .settings =
                            MW_SETTINGS({"value", .text = "stress"}, {"sort", .text = "descending"},
                                        {"limit", .text = "20"}, {"x-title", .text = stress})}));
    if (dims.range[0].from < dims.range[0].to)
        MW_TRY(
            mw_add_view(run, &(mw_view){.kind = "selection",
                                        .title = "Stress by dimensions",
                                        .caption = "Dimensions past the elbow add little.",
                                        .tables = MW_LABELS_OF("selection"),
                                        .settings = MW_SETTINGS({"x-title", .text = "Dimensions"},
                                                                {"y-title", .text = stress})}));
    return mw_report_starts(run, &map->starts, 0);
}
