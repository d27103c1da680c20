/* What the saved draws say about new rows. */
#pragma once

#include "methods/prediction/fm/model.h"
#include "methods/prediction/fm/target.h"

/* For each row, the mean and the standard deviation of its target, noise included; or for classes
 * just the probability of the positive one. A feature that the fit never saw follows its prior. */
mw_status mw_fm_average_draws(mw_run *run, const mw_fm_draws *draws, const mw_fm_features *features,
                              const mw_fm_target *target, const mw_fm_design *rows, double *means,
                              double *deviations);
