/* The report's charts. view.js draws the linked maps. */
#include "core/result.h"
#include "methods/multiway/tsom/analysis.h"
#include "methods/multiway/tsom/tables.h"

static mw_status add_u_matrix(mw_run *run, const char *name, mw_grid grid,
                              mw_float_matrix references)
{
    double *heights;
    MW_TRY(mw_tsom_u_matrix(run, grid, references, &heights));
    return mw_add_matrix_part(run, name, heights, (size_t)grid.height, (size_t)grid.width);
}

static mw_status add_grid_for_each_group(mw_run *run, const char *name, mw_grid grid,
                                         mw_float_matrix rows)
{
    const mw_part part = {
        name, MW_FLOATS, 3, {rows.n_rows, (size_t)grid.height, (size_t)grid.width}, rows.values};
    return mw_add_part(run, &part);
}

static mw_status add_member_level_parts(mw_run *run, const mw_tsom_model *model)
{
    const mw_tsom_map *members = &model->maps[MW_TSOM_MEMBERS];
    mw_float_matrix by_item_node;
    MW_TRY(mw_tsom_unfold(run, &model->w, MW_TSOM_ITEMS, &by_item_node));
    MW_TRY(add_u_matrix(run, "member-umatrix", members->grid, mw_tsom_rows(&model->w)));
    return add_u_matrix(run, "item-umatrix", model->maps[MW_TSOM_ITEMS].grid, by_item_node);
}

static mw_status add_group_level_parts(mw_run *run, const mw_tsom_analysis *a)
{
    const mw_tsom_map *maps = a->model.maps;
    mw_float_matrix answers;
    MW_TRY(
        mw_tsom_group_answers(run, &a->survey.memberships, &a->answers.cube, &a->model, &answers));
    MW_TRY(add_u_matrix(run, "group-umatrix", a->groups.map.grid, a->groups.v));
    MW_TRY(add_grid_for_each_group(run, "group-distributions", maps[MW_TSOM_MEMBERS].grid,
                                   a->groups.distributions));
    return add_grid_for_each_group(run, "group-answers", maps[MW_TSOM_ITEMS].grid, answers);
}

/* The lists end with what comes only with annotations, and then only with groups. */
static mw_status add_linked_maps(mw_run *run, const mw_tsom_analysis *a)
{
    static const char *const tables[] = {"members",     "items",  "item-info",
                                         "member-info", "groups", "group-info"};
    static const char *const parts[] = {
        "map",           "member-umatrix", "item-umatrix",        "member-counts",
        "group-umatrix", "group-map",      "group-distributions", "group-answers"};
    enum { PLAIN_TABLES = 3, PLAIN_PARTS = 4 };
    const bool has_groups = a->survey.group != NULL,
               has_annotations = a->survey.annotations.count > 0;
    MW_TRY(add_member_level_parts(run, &a->model));
    if (has_groups)
        MW_TRY(add_group_level_parts(run, a));
    const mw_view view = {
        .kind = "tsom",
        .title = has_groups ? "Members, items and groups" : "Members and items",
        .caption =
            "Points that lie close together on a map are alike; its axes have no meaning of "
            "their own. Shading shows where a map changes fast, so dark ridges divide kinds.",
        .tables = {has_groups ? MW_COUNT(tables) : (size_t)PLAIN_TABLES + has_annotations, tables},
        .parts = {has_groups ? MW_COUNT(parts) : PLAIN_PARTS, parts},
        .settings = MW_SETTINGS({"item-color", .text = a->item_columns.scale},
                                {"item-text", .text = a->item_columns.wording}),
    };
    return mw_add_view(run, &view);
}

static mw_status add_plain_maps(mw_run *run, const mw_tsom_survey *survey)
{
    for (int mode = 0; mode < survey->n_modes; mode++) {
        const char *table, *title;
        MW_TRY(mw_format(run, &table, "components-%d", mode + 1));
        MW_TRY(mw_format(run, &title, "The map of %s", survey->modes[mode].name));
        MW_TRY(mw_tsom_add_plain_view(run, table, title));
    }
    return survey->group ? mw_tsom_add_plain_view(run, "groups", "The group map") : MW_OK;
}

static mw_status add_validation_views(mw_run *run, bool has_groups)
{
    const mw_view errors = {
        .kind = "bars",
        .title = "Error on held-out answers",
        .caption = "Lower is better. The items' means show what knowing nothing about a member "
                   "gives, and PCA what a flat map gives.",
        .tables = MW_LABELS_OF("validation"),
        .settings = MW_SETTINGS({"x-title", .text = "RMSE, in standard deviations"}),
    };
    const mw_view tests = {
        .kind = "table",
        .title = "Does a group's mix differ from the rest?",
        .caption = "Where p_adjusted is above 0.05, chance could explain the group's place on the "
                   "group map. Small groups have large distances by chance alone.",
        .tables = MW_LABELS_OF("group-info"),
    };
    MW_TRY(mw_add_view(run, &errors));
    return has_groups ? mw_add_view(run, &tests) : MW_OK;
}

mw_status mw_tsom_add_views(mw_run *run, const mw_tsom_analysis *analysis)
{
    const mw_tsom_survey *survey = &analysis->survey;
    MW_TRY(survey->n_modes == 2 ? add_linked_maps(run, analysis) : add_plain_maps(run, survey));
    return analysis->options->validate ? add_validation_views(run, survey->group != NULL) : MW_OK;
}
