/* A fit in figures and in words. */
#include "core/result.h"
#include "methods/multiway/tsom/analysis.h"

#include <math.h>

static const double LEVEL = 0.05;

enum { MOST_NAMED = 6 };

static size_t count_placed(const mw_tsom_map *map)
{
    size_t count = 0;
    for (size_t i = 0; i < map->n_points; i++)
        count += map->winners[i] != MW_TSOM_NOWHERE;
    return count;
}

static mw_status describe_grids(mw_run *run, const mw_tsom_analysis *a, const char **text)
{
    const char *each[MW_MAX_MODES];
    for (int mode = 0; mode < a->survey.n_modes; mode++)
        MW_TRY(mw_format(run, &each[mode], "%d by %d nodes (%s)", a->model.maps[mode].grid.width,
                         a->model.maps[mode].grid.height, a->survey.modes[mode].name));
    return mw_list_in_words(run, (mw_labels){(size_t)a->survey.n_modes, each}, MW_MAX_MODES, text);
}

static mw_status add_member_procedure(mw_run *run, const mw_tsom_analysis *a)
{
    const mw_tsom_options *options = a->options;
    const char *grids;
    MW_TRY(describe_grids(run, a, &grids));
    MW_TRY(
        mw_add_procedure(run, "Each item was standardised to mean 0 and variance 1%s.",
                         a->answers.cube.n_planes == 2
                             ? " over its observed cells; missing cells were left out of all sums"
                             : ""));
    return mw_add_procedure(run,
                            "A tensor self-organising map (Iwasaki and Furukawa 2016) with maps of "
                            "%s was trained from %zu random start%s. "
                            "The width of its Gaussian neighbourhood fell linearly from %g to %g "
                            "over the first 80%% of at most %d epoch%s, of which %d ran.",
                            grids, a->starts.n_done, mw_plural(a->starts.n_done),
                            options->sigma_start, options->sigma_end, options->epochs,
                            mw_plural((size_t)options->epochs),
                            a->starts.outcomes[a->starts.start].count);
}

static mw_status add_member_level(mw_run *run, const mw_tsom_analysis *a)
{
    const mw_iteration *outcome = &a->starts.outcomes[a->starts.start];
    const size_t n_members = count_placed(&a->model.maps[MW_TSOM_MEMBERS]);
    const size_t n_items = count_placed(&a->model.maps[MW_TSOM_ITEMS]);
    const double mean_square = outcome->loss / (double)a->answers.n_observed;
    const double fit = fmax(1.0 - mean_square, 0.0);
    MW_TRY(mw_add_number(run, "rmse", sqrt(mean_square)));
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_number(run, "loss", outcome->loss));
    MW_TRY(mw_add_count(run, "members", n_members));
    MW_TRY(mw_add_count(run, "items", n_items));
    MW_TRY(mw_add_count(run, "observed_cells", a->answers.n_observed));
    MW_TRY(mw_add_count(run, "epochs", (size_t)outcome->count));
    MW_TRY(
        mw_add_finding(run,
                       "The maps of %zu member%s and %zu item%s reproduce %.0f%% of the variance "
                       "of the standardised answers (RMSE %.3f).",
                       n_members, mw_plural(n_members), n_items, mw_plural(n_items), 100.0 * fit,
                       sqrt(mean_square)));
    return add_member_procedure(run, a);
}

static mw_status add_group_level(mw_run *run, const mw_tsom_analysis *a)
{
    const size_t n_groups = count_placed(&a->groups.map);
    MW_TRY(mw_add_count(run, "groups", n_groups));
    if (!a->options->validate)
        MW_TRY(mw_add_finding(run,
                              "The group map arranges %zu group%s by their mix of members. It "
                              "spreads them out even if they differ only by chance, which "
                              "--validate tests.",
                              n_groups, mw_plural(n_groups)));
    return mw_add_procedure(run,
                            "Each group was described by its members' distribution over the member "
                            "map, and a second map of %d by %d nodes was trained on those "
                            "distributions by cross-entropy (Ishibashi and others 2016).",
                            a->groups.map.grid.width, a->groups.map.grid.height);
}

static mw_status add_holdout(mw_run *run, const mw_tsom_holdout *holdout)
{
    MW_TRY(mw_add_number(run, "holdout_rmse", holdout->maps_rmse));
    MW_TRY(mw_add_number(run, "holdout_rmse_pca", holdout->pca_rmse));
    MW_TRY(mw_add_number(run, "holdout_rmse_item_means", holdout->means_rmse));
    MW_TRY(mw_add_finding(run,
                          "On answers that were held out, the maps' RMSE is %.3f, against %.3f for "
                          "two principal components and %.3f for the items' means.",
                          holdout->maps_rmse, holdout->pca_rmse, holdout->means_rmse));
    if (holdout->cut_short)
        MW_TRY(mw_warn(run, "The time limit left the validation's fits unfinished, so their errors "
                            "on held-out answers are too high."));
    else if (holdout->maps_rmse >= holdout->means_rmse)
        MW_TRY(mw_warn(run, "The maps predict held-out answers no better than the items' means do, "
                            "so their patterns may be noise. Try a larger --sigma-end."));
    return mw_add_procedure(run,
                            "To validate the maps, %zu observed cells (one in %d, at random) were "
                            "held out, and predicted from a new fit to the rest.",
                            holdout->n_cells, MW_TSOM_ONE_CELL_IN);
}

static mw_status add_mix_tests(mw_run *run, const mw_tsom_analysis *a)
{
    const mw_labels groups = a->survey.memberships.levels;
    const char **differing, *list;
    size_t count = 0;
    MW_NEW_UNSET(run, differing, groups.count);
    for (size_t k = 0; k < groups.count; k++) {
        if (a->tests.adjusted_p[k] <= LEVEL)
            differing[count++] = groups.text[k];
        if (isnan(a->tests.p[k]) && a->groups.sizes[k] > 0.0)
            MW_TRY(mw_warn(
                run, "The group %s holds every member, so it cannot be tested against the rest.",
                groups.text[k]));
    }
    MW_TRY(mw_add_count(run, "groups_differing", count));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, differing}, MOST_NAMED, &list));
    if (count == 0)
        MW_TRY(mw_add_finding(run, "No group's mix of members differs from the rest by more than "
                                   "chance, so distances on the group map mean little."));
    else
        MW_TRY(mw_add_finding(run,
                              "In %zu of the %zu groups, the mix of members differs from the rest "
                              "by more than chance (corrected p at most %g): %s.",
                              count, groups.count, LEVEL, list));
    return mw_add_procedure(run,
                            "Each group's positions on the member map were compared with all "
                            "others' by their maximum mean discrepancy, in %d permutations, with "
                            "Westfall and Young's single-step correction for the number of groups.",
                            MW_TSOM_PERMUTATIONS);
}

mw_status mw_tsom_add_summary(mw_run *run, const mw_tsom_analysis *analysis)
{
    const bool has_groups = analysis->survey.group != NULL, validated = analysis->options->validate;
    MW_TRY(add_member_level(run, analysis));
    if (has_groups)
        MW_TRY(add_group_level(run, analysis));
    if (validated)
        MW_TRY(add_holdout(run, &analysis->holdout));
    return validated && has_groups ? add_mix_tests(run, analysis) : MW_OK;
}
