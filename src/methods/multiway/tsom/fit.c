/* The hierarchical tensor SOM, from the data to the result. */
#include "core/result.h"
#include "methods/multiway/tsom/analysis.h"
#include "methods/multiway/tsom/grids.h"
#include "methods/multiway/tsom/saved.h"
#include "methods/multiway/tsom/tables.h"

#include <string.h>

static bool any_answers_in_groups(const mw_tsom_analysis *a)
{
    const size_t *start = a->survey.memberships.start;
    for (size_t i = 0; i < a->answers.cube.extent[MW_TSOM_MEMBERS]; i++)
        if (a->answers.answered[MW_TSOM_MEMBERS][i] && start[i] < start[i + 1])
            return true;
    return false;
}

static mw_status prepare(mw_run *run, const mw_data *data, mw_tsom_analysis *a)
{
    if (a->options->sigma_end > a->options->sigma_start)
        return mw_fail(run, MW_BAD_USAGE,
                       "--sigma-end is above --sigma-start, but the neighbourhood has to narrow. "
                       "Swap them, or raise --sigma-start");
    MW_TRY(mw_tsom_read_survey(run, data, &a->survey));
    MW_TRY(mw_tsom_measure_items(run, &a->survey, &a->scaling));
    MW_TRY(mw_tsom_standardise(run, &a->survey, a->scaling, NULL, &a->answers));
    if (a->answers.n_observed == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "no item of %s has two different answers, so there is nothing to map",
                       mw_source_name(data));
    if (a->survey.group && !any_answers_in_groups(a))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the column \"%.100s\" gives no group to any member who answered. Fill "
                       "it in, or leave out --group",
                       mw_source_name(data), a->survey.group->name);
    return MW_OK;
}

static mw_status learn_levels(mw_run *run, mw_tsom_analysis *a)
{
    const mw_tsom_options *options = a->options;
    const mw_sets *memberships = &a->survey.memberships;
    mw_grid grids[MW_MAX_MODES];
    size_t n_starts;
    MW_TRY(mw_tsom_choose_grids(run, &a->survey, options, grids));
    MW_TRY(mw_count_starts(run, 1, &n_starts));
    MW_TRY(mw_tsom_learn(run, &a->answers, grids, options, n_starts, &a->model, &a->starts));
    if (a->survey.group) {
        mw_begin_stage(run, "group map");
        MW_TRY(
            mw_tsom_describe_groups(run, memberships, &a->model, options->group_map, &a->groups));
        MW_TRY(mw_tsom_learn_groups(run, options, &a->groups));
    }
    if (options->validate)
        MW_TRY(mw_tsom_hold_out(run, &a->answers, grids, options, n_starts, &a->holdout));
    if (options->validate && a->survey.group) {
        mw_begin_stage(run, "permutation tests");
        MW_TRY(mw_tsom_test_mixes(run, memberships, &a->model.maps[MW_TSOM_MEMBERS], &a->tests));
    }
    return MW_OK;
}

static mw_status add_mode_tables(mw_run *run, const mw_tsom_analysis *a)
{
    const mw_mode *modes = a->survey.modes;
    const mw_tsom_map *maps = a->model.maps;
    MW_TRY(mw_tsom_add_members(run, &a->survey, &maps[MW_TSOM_MEMBERS]));
    MW_TRY(mw_tsom_add_positions(run, "items", &modes[MW_TSOM_ITEMS], &maps[MW_TSOM_ITEMS]));
    MW_TRY(mw_tsom_warn_of_unplaced(run, modes[MW_TSOM_ITEMS].labels, &maps[MW_TSOM_ITEMS], "item",
                                    "no two different answers"));
    for (int mode = 0; a->survey.n_modes > 2 && mode < a->survey.n_modes; mode++) {
        const char *name;
        MW_TRY(mw_format(run, &name, "components-%d", mode + 1));
        MW_TRY(mw_tsom_add_positions(run, name, &modes[mode], &maps[mode]));
        if (mode > MW_TSOM_ITEMS)
            MW_TRY(mw_tsom_warn_of_unplaced(run, modes[mode].labels, &maps[mode], "level",
                                            "no answers"));
    }
    return MW_OK;
}

static mw_status add_group_tables(mw_run *run, const mw_tsom_analysis *a)
{
    MW_TRY(mw_tsom_add_groups(run, &a->survey, &a->groups));
    if (!a->options->validate)
        return MW_OK;
    MW_TRY(mw_add_column_with_gaps(run, "distance", a->tests.distances, 1));
    MW_TRY(mw_add_column_with_gaps(run, "p", a->tests.p, 1));
    return mw_add_column_with_gaps(run, "p_adjusted", a->tests.adjusted_p, 1);
}

static mw_status add_validation_table(mw_run *run, const mw_tsom_holdout *holdout)
{
    const double errors[] = {holdout->maps_rmse, holdout->pca_rmse, holdout->means_rmse};
    MW_TRY(mw_begin_labelled_table(run, "validation",
                                   MW_LABELS_OF("tensor SOM", "PCA, 2 components", "item means")));
    return mw_add_column(run, "rmse", errors, 1);
}

static mw_status add_model(mw_run *run, const mw_tsom_analysis *a)
{
    double *member_counts, *group_counts = NULL;
    MW_TRY(mw_tsom_count_points(run, &a->model.maps[MW_TSOM_MEMBERS], &member_counts));
    if (a->survey.group)
        MW_TRY(mw_tsom_count_points(run, &a->groups.map, &group_counts));
    mw_tsom_saved saved = {.scaling = a->scaling,
                           .member_counts = member_counts,
                           .group_counts = group_counts,
                           .model = a->model,
                           .group_grid = a->groups.map.grid,
                           .group_v = a->groups.v};
    memcpy(saved.modes, a->survey.modes, sizeof saved.modes);
    return mw_tsom_save(run, &saved);
}

mw_status mw_tsom_fit(mw_run *run, const mw_data *data, const void *options)
{
    mw_tsom_analysis a = {.options = options};
    MW_TRY(prepare(run, data, &a));
    /* First, so that a wrong --item-info does not cost a whole fit. */
    MW_TRY(mw_tsom_add_item_info(run, &a.survey.modes[MW_TSOM_ITEMS], a.scaling,
                                 a.options->item_info, &a.item_columns));
    MW_TRY(learn_levels(run, &a));

    MW_TRY(add_mode_tables(run, &a));
    if (a.survey.group)
        MW_TRY(add_group_tables(run, &a));
    if (a.options->validate)
        MW_TRY(add_validation_table(run, &a.holdout));
    if (a.starts.n_done > 1)
        MW_TRY(mw_add_starts_table(run, a.starts.outcomes, a.starts.n_done));
    MW_TRY(add_model(run, &a));
    MW_TRY(mw_tsom_add_summary(run, &a));
    return mw_tsom_add_views(run, &a);
}
