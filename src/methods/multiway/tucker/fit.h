/* The best Tucker model of given ranks, from several starts. It adds nothing to the result. */
#pragma once

#include "methods/multiway/components/long_mode.h"
#include "methods/multiway/tucker/hooi.h"

typedef struct mw_tucker_fit {
    mw_tucker_model model;
    mw_best_start starts;
} mw_tucker_fit;

/* `limits` holds a limit and a tolerance. Only the best start may go on up to that limit. */
mw_status mw_fit_tucker(mw_run *run, const mw_cells *x, const size_t *ranks, mw_iteration limits,
                        mw_tucker_fit *fit);

/* Its two steps. The short array serves any ranks up to those given, and the model is one of it.
 * --starts overrules `most_starts`. */
mw_status mw_shorten_for_tucker(mw_run *run, const mw_cells *x, const size_t *ranks,
                                mw_shortened *shortened);
mw_status mw_search_tucker(mw_run *run, const mw_shortened *shortened, const size_t *asked,
                           mw_iteration limits, size_t most_starts, mw_tucker_fit *fit);

/* The least sum of squares of the core along any direction of a reduced mode, and that mode. */
mw_status mw_weakest_direction(mw_run *run, const mw_tucker_model *model, double *ss, int *mode);
