#include "methods/scaling/ssa/facets.h"

#include "core/matching.h"

#include <math.h>

static const char *const shape_names[MW_N_SHAPES] = {"axial", "concentric", "polar"};

static mw_status find_centre(mw_run *run, mw_labels items, const char *name, int32_t *centre)
{
    *centre = name ? mw_find_label(items, name) : MW_MISSING_CODE;
    char hint[MW_HINT_SIZE];
    if (name && *centre == MW_MISSING_CODE)
        return mw_fail(run, MW_BAD_USAGE, "--center-item: the map has no item \"%.100s\". %s", name,
                       mw_suggest(name, items, hint));
    return MW_OK;
}

static mw_status tabulate_traits(mw_run *run, const mw_items *items, const mw_data *info,
                                 mw_data *table)
{
    mw_column *columns;
    MW_NEW(run, columns, items->traits.count);
    for (size_t j = 0; j < items->traits.count; j++)
        columns[j] = *items->traits.column[j];
    *table = (mw_data){.kind = MW_TABLE,
                       .source = info ? mw_source_name(info) : items->source,
                       .table = {items->mode.labels.count, items->traits.count, columns}};
    return MW_OK;
}

mw_status mw_plan_regions(mw_run *run, const mw_items *items, const mw_ssa_options *options,
                          mw_region_plan *plan)
{
    *plan = (mw_region_plan){0};
    if ((options->facets || options->center_item) && options->dims.range[0].from < 2)
        return mw_fail(run, MW_BAD_USAGE,
                       "--facets and --center-item need a plane. Give --dims of 2 or more");
    if (options->facets && items->traits.count == 0)
        return mw_fail(run, MW_BAD_USAGE,
                       "--facets names columns that describe the items. Give a table with a row "
                       "for each item as --item-info");
    MW_TRY(find_centre(run, items->mode.labels, options->center_item, &plan->centre));
    MW_TRY(mw_numbered_labels(run, "", (size_t)options->rings, &plan->rings));
    mw_data traits;
    mw_column_list columns = items->traits;
    MW_TRY(tabulate_traits(run, items, options->item_info, &traits));
    if (options->facets)
        MW_TRY(mw_find_columns(run, &traits, "facets", options->facets, &columns));
    MW_NEW(run, plan->facets, columns.count);
    for (size_t j = 0; j < columns.count; j++) {
        mw_facet facet = {.name = columns.column[j]->name};
        MW_TRY(mw_column_as_factor(run, &traits, columns.column[j], &facet.factor));
        const size_t n_levels = facet.factor.levels.count;
        const bool is_usable = n_levels >= 2 && n_levels <= MW_MOST_REGIONS;
        if (options->facets && !is_usable)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the facet \"%.100s\" has %zu level%s, and needs 2 to %d. Regroup "
                           "them, or choose another with --facets",
                           traits.source, facet.name, n_levels, mw_plural(n_levels),
                           MW_MOST_REGIONS);
        const bool sorts_items = n_levels + facet.factor.n_missing < traits.table.n_rows;
        if (options->facets || (is_usable && sorts_items && !columns.column[j]->numbers))
            plan->facets[plan->n_facets++] = facet;
    }
    return MW_OK;
}

static bool shows_centre(const mw_region_plan *plan, mw_matrix map)
{
    return plan->centre != MW_MISSING_CODE && !isnan(*mw_row(map, plan->centre));
}

static mw_status fit_facet(mw_run *run, const mw_region_plan *plan, const mw_facet *facet,
                           mw_region_shape shape, mw_ssa_panel *panel)
{
    const mw_facet_problem problem = {
        panel->map, facet->factor.codes, facet->factor.levels.count,
        shows_centre(plan, panel->map) ? mw_row(panel->map, plan->centre) : NULL};
    return mw_fit_regions(run, &problem, shape, &panel->regions);
}

mw_status mw_fit_leading_regions(mw_run *run, const mw_region_plan *plan, mw_ssa_panel *panel)
{
    if (plan->n_facets > 0)
        return fit_facet(run, plan, plan->facets, plan->facets->best, panel);
    if (shows_centre(plan, panel->map))
        return mw_fit_rings(run, panel->map, plan->centre, plan->rings.count, &panel->regions);
    return MW_OK;
}

static void name_levels(const mw_facet *facet, mw_panels *panels)
{
    panels->levels = facet->factor.levels;
    panels->level_of = facet->factor.codes;
    panels->level_title = facet->name;
}

void mw_name_leading_regions(const mw_region_plan *plan, mw_panels *panels)
{
    if (plan->n_facets > 0) {
        name_levels(plan->facets, panels);
    } else if (plan->centre != MW_MISSING_CODE) {
        panels->levels = plan->rings;
        panels->level_title = "Ring";
    }
}

static mw_status report_best_shape(mw_run *run, const mw_items *items, const mw_facet *facet,
                                   const mw_ssa_panel *best)
{
    mw_panels panels = {.names = MW_LABELS_OF(""),
                        .panel = best,
                        .items = &items->mode,
                        .points = "regions",
                        .curves = "boundaries",
                        .caption = "Items that correlate lie close together. The lines are the "
                                   "division that best keeps the colours apart."};
    name_levels(facet, &panels);
    MW_TRY(mw_format(run, &panels.title, "Map, with %s regions of \"%s\"", shape_names[facet->best],
                     facet->name));
    return mw_report_panels(run, &panels);
}

static mw_status report_facet(mw_run *run, const mw_items *items, const mw_facet *facet,
                              size_t number, const mw_ssa_panel *of_shape)
{
    mw_panels panels = {.column = "partition",
                        .names = {MW_N_SHAPES, shape_names},
                        .panel = of_shape,
                        .items = &items->mode,
                        .hides_labels = true,
                        .caption = "The best division by parallel lines, by circles and by rays. A "
                                   "facet fits a shape if each region holds one colour."};
    name_levels(facet, &panels);
    MW_TRY(mw_format(run, &panels.points, "regions-%zu", number));
    MW_TRY(mw_format(run, &panels.curves, "boundaries-%zu", number));
    MW_TRY(mw_format(run, &panels.title, "Regions of \"%s\"", facet->name));
    MW_TRY(mw_report_panels(run, &panels));
    const mw_regions *best = &of_shape[facet->best].regions;
    return mw_add_finding(run,
                          "The facet \"%s\" divides the map best into %s regions, which hold %zu "
                          "of its %zu items (axial %zu, concentric %zu, polar %zu).",
                          facet->name, shape_names[facet->best], best->n_correct, best->n_items,
                          of_shape[MW_AXIAL].regions.n_correct,
                          of_shape[MW_CONCENTRIC].regions.n_correct,
                          of_shape[MW_POLAR].regions.n_correct);
}

static mw_status add_partitions(mw_run *run, const mw_region_plan *plan, const mw_ssa_panel *fits)
{
    const size_t n_rows = plan->n_facets * MW_N_SHAPES;
    const char **facets;
    int32_t *shapes, *n_items, *n_correct, *is_best;
    double *shares;
    MW_NEW(run, facets, n_rows);
    MW_NEW(run, shapes, n_rows);
    MW_NEW(run, n_items, n_rows);
    MW_NEW(run, n_correct, n_rows);
    MW_NEW(run, is_best, n_rows);
    MW_NEW(run, shares, n_rows);
    for (size_t row = 0; row < n_rows; row++) {
        const mw_regions *regions = &fits[row].regions;
        facets[row] = plan->facets[row / MW_N_SHAPES].name;
        shapes[row] = (int32_t)regions->shape;
        n_items[row] = (int32_t)regions->n_items;
        n_correct[row] = (int32_t)regions->n_correct;
        shares[row] = (double)regions->n_correct / (double)regions->n_items;
        is_best[row] = regions->shape == plan->facets[row / MW_N_SHAPES].best;
    }
    MW_TRY(mw_begin_table(run, "partitions", n_rows));
    MW_TRY(mw_add_text_column(run, "facet", NULL, (mw_labels){n_rows, facets}));
    MW_TRY(mw_add_text_column(run, "partition", shapes, (mw_labels){MW_N_SHAPES, shape_names}));
    MW_TRY(mw_add_integer_column(run, "items", n_items, 0));
    MW_TRY(mw_add_integer_column(run, "correct", n_correct, 0));
    MW_TRY(mw_add_column(run, "share", shares, 1));
    MW_TRY(mw_add_text_column(run, "best", is_best, MW_LABELS_OF("no", "yes")));
    return mw_add_procedure(run,
                            "For each facet, the plane of the first two dimensions was divided by "
                            "parallel lines, circles and rays, so as to put the most items in the "
                            "region of their level.");
}

static mw_status report_facets(mw_run *run, const mw_items *items, mw_matrix map,
                               const mw_region_plan *plan)
{
    mw_ssa_panel *fits;
    MW_NEW(run, fits, plan->n_facets * MW_N_SHAPES);
    for (size_t f = 0; f < plan->n_facets; f++) {
        mw_facet *facet = &plan->facets[f];
        mw_ssa_panel *of_shape = fits + f * MW_N_SHAPES;
        for (mw_region_shape shape = 0; shape < MW_N_SHAPES; shape++) {
            of_shape[shape].map = map;
            MW_TRY(fit_facet(run, plan, facet, shape, &of_shape[shape]));
            if (of_shape[shape].regions.n_correct > of_shape[facet->best].regions.n_correct)
                facet->best = shape;
        }
        if (f == 0)
            MW_TRY(report_best_shape(run, items, facet, &of_shape[facet->best]));
        MW_TRY(report_facet(run, items, facet, f + 1, of_shape));
    }
    return add_partitions(run, plan, fits);
}

static mw_status report_rings(mw_run *run, const mw_items *items, mw_matrix map,
                              const mw_region_plan *plan)
{
    const size_t n = map.n_rows;
    const char *centre = items->mode.labels.text[plan->centre], *list, **inner;
    mw_ssa_panel panel = {.map = map};
    mw_panels panels = {.names = MW_LABELS_OF(""),
                        .panel = &panel,
                        .items = &items->mode,
                        .levels = plan->rings,
                        .level_title = "Ring",
                        .points = "rings",
                        .curves = "ring-boundaries",
                        .caption = "The items of one ring are about equally related to the centre, "
                                   "and those of the inner rings most."};
    MW_TRY(mw_fit_rings(run, map, plan->centre, plan->rings.count, &panel.regions));
    MW_TRY(mw_format(run, &panels.title, "Rings around \"%s\"", centre));
    MW_TRY(mw_report_panels(run, &panels));
    double *radii, *correlations;
    size_t n_inner = 0;
    MW_NEW(run, radii, n);
    MW_NEW(run, correlations, n);
    MW_NEW(run, inner, n);
    for (size_t row = 0; row < n; row++) {
        const size_t item = mw_item_in_row(&panels, row);
        radii[row] = mw_position_in(&panel.regions, mw_row(map, item));
        correlations[row] = items->correlations[plan->centre * n + item];
        if (item != (size_t)plan->centre && mw_level_at(&panel.regions, mw_row(map, item)) == 0)
            inner[n_inner++] = items->mode.labels.text[item];
    }
    MW_TRY(mw_add_column(run, "distance", radii, 1));
    MW_TRY(mw_add_column_with_gaps(run, "correlation", correlations, 1));
    MW_TRY(mw_list_in_words(run, (mw_labels){n_inner, inner}, 6, &list));
    if (n_inner > 0)
        MW_TRY(mw_add_finding(run, "The innermost of %zu rings around \"%s\" holds %s.",
                              panel.regions.count, centre, list));
    return mw_add_procedure(run,
                            "Rings were drawn around \"%s\" so that the items' distances from it "
                            "vary least within them.",
                            centre);
}

mw_status mw_report_regions(mw_run *run, const mw_items *items, mw_matrix map, mw_region_plan *plan)
{
    if (map.n_columns < 2)
        plan->n_facets = 0;
    if (plan->n_facets > 0)
        MW_TRY(report_facets(run, items, map, plan));
    return shows_centre(plan, map) ? report_rings(run, items, map, plan) : MW_OK;
}
