/* The upper level of the Bayesian model: the means and precisions of the parameters' priors. */
#pragma once

#include "methods/prediction/fm/sweep.h"

/* A precision whose gamma prior is worth one observation of the square `prior_square`, given
 * `count` more that sum to `squares` (equation 23). */
double mw_fm_draw_precision(mw_random *random, double count, double squares, double prior_square);

/* Also moves each feature that has no rows to its prior mean. */
mw_status mw_fm_draw_priors(mw_run *run, mw_fm_chain *chain, mw_fm_grouping grouping,
                            mw_random *random);
