/* Standardising a survey's answers. */
#pragma once

#include "methods/multiway/tsom/cube.h"
#include "methods/multiway/tsom/map.h"
#include "methods/multiway/tsom/survey.h"

/* By item. An item with no answers, or whose answers are all the same, has an `sd` of 0. */
typedef struct mw_tsom_scaling {
    const double *means, *sds;
} mw_tsom_scaling;

typedef struct mw_tsom_answers {
    mw_tsom_cube cube; /* without the items that have no spread: those cells hold zeros */
    size_t n_observed; /* cells */
    bool *answered[MW_MAX_MODES]; /* whether each level has an observed cell */
} mw_tsom_answers;

mw_status mw_tsom_measure_items(mw_run *run, const mw_tsom_survey *survey,
                                mw_tsom_scaling *scaling);

/* The cube gets a plane of weights if cells are missing among the levels that are on the maps:
 * those with an answer or, after the first mode, those that `fitted` maps hold, unless that is
 * NULL. */
mw_status mw_tsom_standardise(mw_run *run, const mw_tsom_survey *survey, mw_tsom_scaling scaling,
                              const mw_tsom_map *fitted, mw_tsom_answers *answers);
