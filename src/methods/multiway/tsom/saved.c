#include "methods/multiway/tsom/saved.h"

#include "core/result.h"
#include "methods/multiway/tsom/epoch.h"

/* Two maps keep their rows and columns apart, for the report; more would exceed a part's modes. */
static mw_part references_part(const char *name, const mw_grid *grids, int n_maps,
                               const float *values)
{
    mw_part part = {name, MW_FLOATS, .values = values};
    for (int m = 0; m < n_maps; m++) {
        if (n_maps == 2)
            part.extent[part.n_modes++] = (size_t)grids[m].height;
        part.extent[part.n_modes++] =
            n_maps == 2 ? (size_t)grids[m].width : mw_tsom_count_nodes(grids[m]);
    }
    return part;
}

/* Each mode after the first has its labels and their winners. */
static mw_status name_level_parts(mw_run *run, int mode, const char **labels, const char **winners)
{
    MW_TRY(mw_format(run, labels, "labels-%d", mode + 1));
    return mw_format(run, winners, "winners-%d", mode + 1);
}

static mw_status save_levels(mw_run *run, const mw_tsom_saved *saved, int mode)
{
    const mw_tsom_map *map = &saved->model.maps[mode];
    const char *labels, *winners;
    MW_TRY(name_level_parts(run, mode, &labels, &winners));
    MW_TRY(mw_add_labels_part(run, labels, saved->modes[mode].labels));
    return mw_add_part(run, &(mw_part){winners, MW_INT32S, 1, {map->n_points}, map->winners});
}

static mw_part counts_part(const char *name, mw_grid grid, const double *counts)
{
    return (mw_part){name, MW_DOUBLES, 2, {(size_t)grid.height, (size_t)grid.width}, counts};
}

static mw_status save_group_map(mw_run *run, const mw_tsom_saved *saved)
{
    const mw_grid grids[] = {saved->group_grid, saved->model.maps[MW_TSOM_MEMBERS].grid};
    const mw_part v = references_part("group-map", grids, 2, saved->group_v.values);
    const mw_part counts = counts_part("group-counts", saved->group_grid, saved->group_counts);
    MW_TRY(mw_add_part(run, &v));
    return mw_add_part(run, &counts);
}

mw_status mw_tsom_save(mw_run *run, const mw_tsom_saved *saved)
{
    const mw_tsom_model *model = &saved->model;
    const int n_modes = model->w.n_modes;
    const size_t n_items = model->maps[MW_TSOM_ITEMS].n_points;
    const char *names[MW_MAX_MODES];
    mw_grid grids[MW_MAX_MODES] = {0};
    for (int mode = 0; mode < n_modes; mode++) {
        names[mode] = saved->modes[mode].name;
        grids[mode] = model->maps[mode].grid;
    }
    MW_TRY(mw_add_labels_part(run, "modes", (mw_labels){(size_t)n_modes, names}));
    MW_TRY(mw_add_part(run, &(mw_part){"grids", MW_INT32S, 2, {(size_t)n_modes, 2}, grids}));
    for (int mode = 1; mode < n_modes; mode++)
        MW_TRY(save_levels(run, saved, mode));
    MW_TRY(mw_add_part(run, &(mw_part){"means", MW_DOUBLES, 1, {n_items}, saved->scaling.means}));
    MW_TRY(mw_add_part(run, &(mw_part){"sds", MW_DOUBLES, 1, {n_items}, saved->scaling.sds}));
    MW_TRY(mw_add_part(run, &(mw_part){"sigma", MW_DOUBLES, .values = &model->sigma}));

    const mw_part w = references_part("map", grids, n_modes, model->w.values);
    const mw_part counts =
        counts_part("member-counts", grids[MW_TSOM_MEMBERS], saved->member_counts);
    MW_TRY(mw_add_part(run, &w));
    MW_TRY(mw_add_part(run, &counts));
    return saved->group_v.values ? save_group_map(run, saved) : MW_OK;
}

static mw_status load_levels(mw_run *run, int mode, mw_tsom_saved *saved)
{
    mw_tsom_map *map = &saved->model.maps[mode];
    const char *labels;
    mw_part winners = {.type = MW_INT32S, .n_modes = 1};
    MW_TRY(name_level_parts(run, mode, &labels, &winners.name));
    MW_TRY(mw_get_labels_part(run, labels, &saved->modes[mode].labels));
    MW_TRY(mw_get_part(run, &winners));
    map->n_points = winners.extent[0];
    map->winners = (int32_t *)winners.values;

    bool any_placed = false, all_valid = map->n_points == saved->modes[mode].labels.count;
    for (size_t i = 0; i < map->n_points; i++) {
        const bool placed = map->winners[i] != MW_TSOM_NOWHERE;
        any_placed |= placed;
        all_valid &= !placed || (size_t)map->winners[i] < mw_tsom_count_nodes(map->grid);
    }
    return any_placed && all_valid ? MW_OK : mw_fail_damaged_model(run, winners.name);
}

static mw_status load_maps(mw_run *run, mw_tsom_saved *saved)
{
    mw_labels names;
    MW_TRY(mw_get_labels_part(run, "modes", &names));
    if (names.count < 2 || names.count > MW_MAX_MODES)
        return mw_fail_damaged_model(run, "modes");
    const int n_modes = (int)names.count;
    mw_part part = {"grids", MW_INT32S, 2, .extent = {names.count, 2}};
    MW_TRY(mw_get_part(run, &part));
    const mw_grid *grids = part.values;
    for (int mode = 0; mode < n_modes; mode++) {
        if (grids[mode].width < 1 || grids[mode].height < 1)
            return mw_fail_damaged_model(run, "grids");
        saved->modes[mode].name = names.text[mode];
        saved->model.maps[mode].grid = grids[mode];
    }
    for (int mode = 1; mode < n_modes; mode++)
        MW_TRY(load_levels(run, mode, saved));

    part = references_part("map", grids, n_modes, NULL);
    MW_TRY(mw_get_part(run, &part));
    saved->model.w = mw_tsom_reference_shape(saved->model.maps, n_modes);
    saved->model.w.values = (float *)part.values;
    part = counts_part("member-counts", grids[MW_TSOM_MEMBERS], NULL);
    MW_TRY(mw_get_part(run, &part));
    saved->member_counts = part.values;
    return MW_OK;
}

static mw_status load_group_map(mw_run *run, mw_tsom_saved *saved)
{
    const mw_grid members = saved->model.maps[MW_TSOM_MEMBERS].grid;
    mw_part v = references_part("group-map", (mw_grid[]){{0, 0}, members}, 2, NULL);
    if (!mw_result_find_part(run->fitted, v.name))
        return MW_OK;
    MW_TRY(mw_get_part(run, &v));
    saved->group_grid = (mw_grid){.width = (int)v.extent[1], .height = (int)v.extent[0]};
    saved->group_v = (mw_float_matrix){v.extent[0] * v.extent[1], mw_tsom_count_nodes(members),
                                       (float *)v.values};
    mw_part counts = counts_part("group-counts", saved->group_grid, NULL);
    MW_TRY(mw_get_part(run, &counts));
    saved->group_counts = counts.values;
    return saved->group_v.n_rows > 0 ? MW_OK : mw_fail_damaged_model(run, v.name);
}

mw_status mw_tsom_load(mw_run *run, mw_tsom_saved *saved)
{
    *saved = (mw_tsom_saved){0};
    MW_TRY(load_maps(run, saved));
    const size_t n_items = saved->model.maps[MW_TSOM_ITEMS].n_points;
    mw_part means = {"means", MW_DOUBLES, 1, .extent = {n_items}};
    mw_part sds = {"sds", MW_DOUBLES, 1, .extent = {n_items}};
    mw_part sigma = {"sigma", .type = MW_DOUBLES};
    MW_TRY(mw_get_part(run, &means));
    MW_TRY(mw_get_part(run, &sds));
    MW_TRY(mw_get_part(run, &sigma));
    saved->scaling = (mw_tsom_scaling){means.values, sds.values};
    saved->model.sigma = *(const double *)sigma.values;
    if (!(saved->model.sigma > 0.0))
        return mw_fail_damaged_model(run, sigma.name);
    return load_group_map(run, saved);
}
