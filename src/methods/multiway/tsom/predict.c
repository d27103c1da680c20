/* Placing new members, and their groups, on fitted maps. */
#include "core/result.h"
#include "methods/multiway/tsom/analysis.h"
#include "methods/multiway/tsom/epoch.h"
#include "methods/multiway/tsom/error.h"
#include "methods/multiway/tsom/saved.h"
#include "methods/multiway/tsom/tables.h"

#include <math.h>

static mw_status place_members(mw_run *run, const mw_tsom_survey *survey, mw_tsom_saved *saved)
{
    mw_tsom_answers answers;
    MW_TRY(mw_tsom_standardise(run, survey, saved->scaling, saved->model.maps, &answers));
    if (answers.n_observed == 0)
        return mw_fail(run, MW_BAD_DATA, "%s holds no answer to any item on the maps",
                       mw_source_name(survey->data));

    const mw_tsom_model *model = &saved->model;
    mw_tsom_map *members = &saved->model.maps[MW_TSOM_MEMBERS];
    members->n_points = answers.cube.extent[MW_TSOM_MEMBERS];
    MW_NEW_UNSET(run, members->winners, members->n_points);
    mw_tsom_include(answers.answered[MW_TSOM_MEMBERS], members);
    MW_TRY(mw_tsom_place_members(run, &answers.cube, model->maps, model->sigma, &model->w,
                                 saved->member_counts));

    double loss;
    MW_TRY(mw_tsom_squared_error(run, &answers.cube, model->maps, &model->w, &loss));
    const double rmse = sqrt(loss / (double)answers.n_observed);
    MW_TRY(mw_add_number(run, "rmse", rmse));
    MW_TRY(mw_add_finding(run,
                          "The maps reproduce the new answers with an RMSE of %.3f standard "
                          "deviations, against %.3f for those that they were fitted to.",
                          rmse, mw_result_statistic(run->fitted, "rmse")));
    MW_TRY(mw_tsom_add_members(run, survey, members));
    MW_TRY(mw_tsom_add_positions(run, "predictions", &survey->modes[MW_TSOM_MEMBERS], members));
    return mw_tsom_add_plain_view(run, "members", "The new members on the member map");
}

static mw_status place_groups(mw_run *run, const mw_tsom_survey *survey, const mw_tsom_saved *saved)
{
    if (!saved->group_v.values)
        return mw_fail(run, MW_BAD_USAGE,
                       "this result has no group map to place groups on. Fit it again with "
                       "--group, or leave out --group here");
    mw_tsom_groups groups;
    MW_TRY(mw_tsom_describe_groups(run, &survey->memberships, &saved->model, saved->group_grid,
                                   &groups));
    groups.v = saved->group_v;
    MW_TRY(mw_tsom_place_groups(run, &groups, saved->group_counts));
    MW_TRY(mw_tsom_add_groups(run, survey, &groups));
    return mw_tsom_add_plain_view(run, "groups", "The new groups on the group map");
}

mw_status mw_tsom_predict(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_tsom_saved saved;
    mw_tsom_survey survey;
    MW_TRY(mw_tsom_load(run, &saved));
    MW_TRY(mw_tsom_read_new_members(run, data, saved.modes, saved.model.w.n_modes, &survey));
    MW_TRY(place_members(run, &survey, &saved));
    if (survey.memberships.levels.count > 0)
        MW_TRY(place_groups(run, &survey, &saved));
    return mw_add_procedure(run,
                            "New answers were standardised by the fitted means and standard "
                            "deviations, and placed on the fitted maps, which did not change.");
}
