#include "methods/scaling/ssa/panels.h"

#include "methods/scaling/stress/output.h"

#include <math.h>

enum { CIRCLE_STEPS = 72, MOST_LABELLED = 30 };

/* Lines are drawn this long, since maps have a mean square of 1, and the chart clips them. */
static const double REACH = 30;

typedef struct curves {
    size_t n_rows, n_series;
    int32_t *panel, *series;
    double *points;
} curves;

static void add_vertex(curves *c, size_t panel, double x, double y)
{
    c->panel[c->n_rows] = (int32_t)panel;
    c->series[c->n_rows] = (int32_t)c->n_series;
    c->points[2 * c->n_rows] = x;
    c->points[2 * c->n_rows++ + 1] = y;
}

static void trace_boundary(curves *c, size_t panel, const mw_regions *regions, double at)
{
    const double x = regions->anchor[0], y = regions->anchor[1];
    if (regions->shape == MW_AXIAL) {
        add_vertex(c, panel, at * x - REACH * y, at * y + REACH * x);
        add_vertex(c, panel, at * x + REACH * y, at * y - REACH * x);
    } else if (regions->shape == MW_POLAR) {
        add_vertex(c, panel, x, y);
        add_vertex(c, panel, x + REACH * cos(at), y + REACH * sin(at));
    } else {
        for (int step = 0; step <= CIRCLE_STEPS; step++) {
            const double angle = 2 * M_PI * step / CIRCLE_STEPS;
            add_vertex(c, panel, x + at * cos(angle), y + at * sin(angle));
        }
    }
    c->n_series++;
}

static mw_status add_curves(mw_run *run, const mw_panels *panels, bool *has_curves)
{
    const size_t most = panels->names.count * MW_MOST_REGIONS * (CIRCLE_STEPS + 1);
    curves c = {0};
    MW_NEW_UNSET(run, c.panel, most);
    MW_NEW_UNSET(run, c.series, most);
    MW_NEW_UNSET(run, c.points, 2 * most);
    for (size_t p = 0; p < panels->names.count; p++) {
        const mw_regions *regions = &panels->panel[p].regions;
        for (size_t r = 0; r < regions->count; r++)
            if (isfinite(regions->begin[r]) &&
                (r == 0 || regions->begin[r] > regions->begin[r - 1]))
                trace_boundary(&c, p, regions, regions->begin[r]);
    }
    *has_curves = c.n_rows > 0;
    if (!*has_curves)
        return MW_OK;
    MW_TRY(mw_begin_table(run, panels->curves, c.n_rows));
    if (panels->column)
        MW_TRY(mw_add_text_column(run, panels->column, c.panel, panels->names));
    MW_TRY(mw_add_integer_column(run, "series", c.series, 1));
    return mw_add_matrix(run, "dim", c.points, 2);
}

size_t mw_item_in_row(const mw_panels *panels, size_t row)
{
    const size_t at = row % panels->items->labels.count;
    return panels->items->write_order ? (size_t)panels->items->write_order[at] : at;
}

static mw_status add_points(mw_run *run, const mw_panels *panels)
{
    const size_t n = panels->items->labels.count, n_rows = panels->names.count * n;
    const size_t dims = panels->panel->map.n_columns;
    int32_t *items, *panel_of, *levels, *regions;
    mw_matrix points;
    mw_labels axes;
    MW_NEW_UNSET(run, items, n_rows);
    MW_NEW_UNSET(run, panel_of, n_rows);
    MW_NEW_UNSET(run, levels, n_rows);
    MW_NEW_UNSET(run, regions, n_rows);
    MW_TRY(mw_scratch_matrix(run, n_rows, dims, &points));
    MW_TRY(mw_numbered_labels(run, "dim", dims, &axes));
    for (size_t row = 0; row < n_rows; row++) {
        const mw_ssa_panel *panel = &panels->panel[row / n];
        const size_t item = mw_item_in_row(panels, row);
        items[row] = (int32_t)item;
        panel_of[row] = (int32_t)(row / n);
        mw_copy_matrix(mw_rows(panel->map, item, item + 1), mw_rows(points, row, row + 1));
        const bool has_region = panel->regions.count > 0 && !isnan(*mw_row(points, row));
        regions[row] =
            has_region ? mw_level_at(&panel->regions, mw_row(points, row)) : MW_MISSING_CODE;
        levels[row] = panels->level_of ? panels->level_of[item] : MW_MISSING_CODE;
    }
    MW_TRY(mw_begin_table(run, panels->points, n_rows));
    MW_TRY(mw_add_text_column(run, "label", items, panels->items->labels));
    if (panels->column)
        MW_TRY(mw_add_text_column(run, panels->column, panel_of, panels->names));
    for (size_t t = 0; t < dims; t++)
        MW_TRY(mw_add_column_with_gaps(run, axes.text[t], points.values + t, (ptrdiff_t)dims));
    if (panels->level_of)
        MW_TRY(mw_add_text_column(run, "level", levels, panels->levels));
    return panels->levels.count ? mw_add_text_column(run, "region", regions, panels->levels)
                                : MW_OK;
}

mw_status mw_report_panels(mw_run *run, const mw_panels *panels)
{
    bool has_curves;
    MW_TRY(add_curves(run, panels, &has_curves));
    const char *tables[] = {panels->points, panels->curves};
    const bool is_crowded = panels->column && panels->items->labels.count > MOST_LABELLED;
    const char *colour = panels->level_of ? "level" : panels->levels.count ? "region" : NULL;
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "map",
                        .title = panels->title,
                        .caption = panels->caption,
                        .tables = {1 + has_curves, tables},
                        .settings = MW_SETTINGS(
                            {"x", .text = "dim1"},
                            {"y", .text = panels->panel->map.n_columns > 1 ? "dim2" : NULL},
                            MW_MAP_TITLES(panels->panel->map.n_columns),
                            {"facet", .text = panels->column}, {"color", .text = colour},
                            {"color-title", .text = panels->level_title},
                            {"curves", .text = has_curves ? panels->curves : NULL},
                            {"labels", .text = panels->hides_labels ? "none"
                                               : is_crowded         ? "10"
                                                                    : "all"},
                            {"wide", .text = "true"}, {"rows", .text = "50000"})}));
    return add_points(run, panels);
}
