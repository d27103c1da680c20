#include "methods/scaling/ssa/groups.h"

#include "methods/scaling/stress/output.h"
#include "numeric/procrustes.h"

enum { PEOPLE, ITEMS, STRESS, ALIENATION, CONGRUENCE, IN_REGION, N_FIGURES };

typedef struct comparison {
    const mw_items *items;
    const mw_map *common;
    const mw_region_plan *plan;
    int iterations;
    /* Of the groups that have a map. */
    size_t count;
    const char **names;
    mw_ssa_panel *panels;
    mw_matrix figures;
} comparison;

/* Turns a map of the items in `kept` without scaling it, and spreads it over the rows of all. */
static mw_status align(mw_run *run, mw_matrix own, const int32_t *kept, mw_matrix common,
                       mw_matrix aligned, double *congruence)
{
    mw_matrix target;
    mw_procrustes match;
    MW_TRY(mw_scratch_matrix(run, own.n_rows, own.n_columns, &target));
    for (size_t i = 0; i < own.n_rows; i++)
        mw_copy_matrix(mw_rows(common, kept[i], kept[i] + 1), mw_rows(target, i, i + 1));
    MW_TRY(mw_fit_procrustes(run, own, target, true, &match));
    *congruence = sqrt(fmax(1 - match.residual_ss / match.target_ss, 0));
    MW_TRY(mw_fit_procrustes(run, own, target, false, &match));
    for (size_t cell = 0; cell < aligned.n_rows * aligned.n_columns; cell++)
        aligned.values[cell] = NAN;
    for (size_t i = 0; i < own.n_rows; i++)
        mw_apply_procrustes(&match, mw_rows(own, i, i + 1), mw_rows(aligned, kept[i], kept[i] + 1));
    return MW_OK;
}

static mw_status map_group(mw_run *run, comparison *c, size_t group, const int32_t *kept,
                           size_t n_kept)
{
    const mw_items *items = c->items;
    const size_t n = items->mode.labels.count, dims = c->common->points.n_columns;
    mw_ssa_panel *panel = &c->panels[c->count];
    double *figures = mw_row(c->figures, c->count), *correlations;
    const char *name = c->names[c->count++] = items->groups.text[group];
    MW_TRY(mw_scratch_matrix(run, n, dims, &panel->map));
    const size_t mark = mw_mark(run);
    mw_scaling s = *c->common->shepard.scaling;
    s.objects = (mw_mode){0};
    mw_map map;
    MW_TRY(mw_format(run, &s.source, "%s, group \"%.100s\"", items->source, name));
    MW_TRY(mw_pick_items(run, items->mode.labels, items->group_correlations + group * n * n, kept,
                         n_kept, &s.objects.labels, &correlations));
    MW_TRY(mw_rank_pairs(run, &s, correlations, NULL));
    MW_TRY(mw_fit_map(run, &s, dims, c->iterations, &map));
    MW_TRY(mw_format(run, &name, "The map of \"%.100s\"", name));
    MW_TRY(mw_warn_of_degeneracy(run, &map, name, &(mw_map_health){0}));
    MW_TRY(mw_find_alienation(run, &map.shepard, &figures[ALIENATION]));
    MW_TRY(align(run, map.points, kept, c->common->points, panel->map, &figures[CONGRUENCE]));
    MW_TRY(mw_fit_leading_regions(run, c->plan, panel));
    figures[PEOPLE] = items->group_sizes ? items->group_sizes[group] : NAN;
    figures[ITEMS] = (double)n_kept;
    figures[STRESS] = map.stress.value[MW_STRESS_1];
    figures[IN_REGION] = (double)panel->regions.n_correct / (double)panel->regions.n_items;
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status map_groups(mw_run *run, comparison *c)
{
    const mw_labels groups = c->items->groups;
    const size_t n = c->items->mode.labels.count;
    size_t n_skipped = 0, n_short = 0;
    const char **skipped, **lacking, *list;
    int32_t *kept;
    MW_NEW(run, skipped, groups.count);
    MW_NEW(run, lacking, groups.count);
    MW_NEW(run, kept, n);
    for (size_t g = 0; g < groups.count; g++) {
        const size_t n_kept =
            mw_list_related_items(c->items->group_correlations + g * n * n, n, kept);
        if (n_kept < 3 || n_kept <= c->common->points.n_columns) {
            skipped[n_skipped++] = groups.text[g];
            continue;
        }
        if (n_kept < n)
            lacking[n_short++] = groups.text[g];
        MW_TRY(map_group(run, c, g, kept, n_kept));
    }
    if (c->count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: no group has answers enough for a map. Choose a --group with larger "
                       "groups",
                       c->items->source);
    MW_TRY(mw_list_in_words(run, (mw_labels){n_skipped, skipped}, 10, &list));
    if (n_skipped > 0)
        MW_TRY(mw_warn(run, "Groups with too few answers have no map: %s.", list));
    MW_TRY(mw_list_in_words(run, (mw_labels){n_short, lacking}, 10, &list));
    if (n_short > 0)
        MW_TRY(mw_warn(run,
                       "Items with constant or too few answers in a group are left off its map: "
                       "see %s.",
                       list));
    return MW_OK;
}

static mw_status add_group_maps(mw_run *run, const comparison *c)
{
    mw_panels panels = {.column = "group",
                        .names = {c->count, c->names},
                        .panel = c->panels,
                        .items = &c->items->mode,
                        .points = "group-maps",
                        .curves = "group-boundaries",
                        .title = "The groups side by side",
                        .caption = "Each group's own map, turned to match the common one. Click an "
                                   "item to find it in all of them."};
    mw_name_leading_regions(c->plan, &panels);
    MW_TRY(mw_report_panels(run, &panels));
    const mw_matrix common = c->common->points;
    double *shifts;
    MW_NEW(run, shifts, c->count * common.n_rows);
    for (size_t row = 0; row < c->count * common.n_rows; row++) {
        const size_t item = mw_item_in_row(&panels, row);
        const double *own = mw_row(c->panels[row / common.n_rows].map, item);
        for (size_t t = 0; t < common.n_columns; t++)
            shifts[row] = hypot(shifts[row], own[t] - mw_row(common, item)[t]);
    }
    return mw_add_column_with_gaps(run, "shift", shifts, 1);
}

static mw_status add_figures(mw_run *run, const comparison *c)
{
    static const char *const names[N_FIGURES] = {"people",     "items",      "stress",
                                                 "alienation", "congruence", "in_region"};
    MW_TRY(mw_begin_labelled_table(run, "groups", (mw_labels){c->count, c->names}));
    for (size_t f = c->items->group_sizes ? PEOPLE : ITEMS; f < N_FIGURES; f++)
        if (f != IN_REGION || c->plan->n_facets > 0)
            MW_TRY(mw_add_column_with_gaps(run, names[f], c->figures.values + f, N_FIGURES));
    size_t least = 0;
    double mean = 0;
    for (size_t g = 0; g < c->count; g++) {
        mean += mw_row(c->figures, g)[CONGRUENCE] / (double)c->count;
        if (mw_row(c->figures, g)[CONGRUENCE] < mw_row(c->figures, least)[CONGRUENCE])
            least = g;
    }
    MW_TRY(mw_add_count(run, "groups", c->count));
    MW_TRY(mw_add_number(run, "congruence", mean));
    MW_TRY(
        mw_add_finding(run,
                       "The maps of the %zu group%s match the common one with a mean congruence "
                       "of %.3f, where 1 is the same shape; that of \"%s\" matches least (%.3f).",
                       c->count, mw_plural(c->count), mean, c->names[least],
                       mw_row(c->figures, least)[CONGRUENCE]));
    return mw_add_procedure(run, "Each group was scaled by itself, and its map was matched to the "
                                 "common one by Procrustes rotation.");
}

mw_status mw_compare_groups(mw_run *run, const mw_items *items, const mw_map *common,
                            const mw_region_plan *plan, int iterations)
{
    comparison c = {.items = items, .common = common, .plan = plan, .iterations = iterations};
    MW_NEW(run, c.names, items->groups.count);
    MW_NEW(run, c.panels, items->groups.count);
    MW_TRY(mw_scratch_matrix(run, items->groups.count, N_FIGURES, &c.figures));
    MW_TRY(map_groups(run, &c));
    MW_TRY(add_group_maps(run, &c));
    return add_figures(run, &c);
}
