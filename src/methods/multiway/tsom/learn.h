/* Learning the member level: random starts, and epochs under a narrowing kernel. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/tsom/answers.h"
#include "methods/multiway/tsom/map.h"
#include "methods/multiway/tsom/tsom.h"

typedef struct mw_tsom_model {
    mw_tsom_map maps[MW_MAX_MODES];
    mw_tsom_cube w; /* on which the members were last placed */
    double sigma;
} mw_tsom_model;

/* The kernel's width in an epoch, counted from 0. */
double mw_tsom_sigma(const mw_tsom_options *options, int epoch);

/* `grids` has one for each mode. The loss is the sum of squared errors. */
mw_status mw_tsom_learn(mw_run *run, const mw_tsom_answers *answers, const mw_grid *grids,
                        const mw_tsom_options *options, size_t n_starts, mw_tsom_model *model,
                        mw_best_start *starts);
