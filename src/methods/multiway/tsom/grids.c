/* The model has a value for each combination of nodes, so many modes call for smaller maps. */
#include "methods/multiway/tsom/grids.h"

#include "core/result.h"
#include "methods/multiway/tsom/map.h"

#include <math.h>

enum { USUAL_SIDE = 20, LEAST_SIDE = 2, USUAL_COMBINATIONS = 1 << 20, MOST_COMBINATIONS = 1 << 27 };

static mw_grid given_grid(const mw_tsom_options *options, int mode)
{
    return mode == 0 ? options->member_map : mode == 1 ? options->item_map : options->other_maps;
}

/* Four nodes to a level leave room between the levels. */
static int side_for(const mw_tsom_survey *survey, int mode, int longest)
{
    const double roomy = ceil(2.0 * sqrt((double)survey->modes[mode].labels.count));
    return survey->n_modes == 2 ? USUAL_SIDE : (int)fmin(roomy, longest);
}

/* Returns the number of combinations of nodes. */
static double fill_grids(const mw_tsom_survey *survey, const mw_tsom_options *options, int longest,
                         mw_grid *grids)
{
    double n_combinations = 1.0;
    for (int mode = 0; mode < survey->n_modes; mode++) {
        const int side = side_for(survey, mode, longest);
        const mw_grid given = given_grid(options, mode);
        grids[mode] = given.width > 0 ? given : (mw_grid){side, side};
        n_combinations *= (double)mw_tsom_count_nodes(grids[mode]);
    }
    return n_combinations;
}

static mw_status record_grid(mw_run *run, const char *option, mw_grid grid)
{
    mw_value value = {option, .kind = MW_VALUE_TEXT};
    MW_TRY(mw_format(run, &value.text, "%dx%d", grid.width, grid.height));
    return mw_record_option(run, value);
}

mw_status mw_tsom_choose_grids(mw_run *run, const mw_tsom_survey *survey,
                               const mw_tsom_options *options, mw_grid *grids)
{
    int longest = USUAL_SIDE;
    while (longest > LEAST_SIDE && fill_grids(survey, options, longest, grids) > USUAL_COMBINATIONS)
        longest--;
    const double n_combinations = fill_grids(survey, options, longest, grids);
    if (n_combinations > MOST_COMBINATIONS)
        return mw_fail(
            run, MW_BAD_USAGE,
            "maps of these sizes have %.3g combinations of nodes, and the limit is %.3g. "
            "Make --member-map, --item-map or --other-maps smaller",
            n_combinations, (double)MOST_COMBINATIONS);
    MW_TRY(record_grid(run, "member-map", grids[0]));
    return record_grid(run, "item-map", grids[1]);
}
