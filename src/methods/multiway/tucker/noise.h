/* Whether a model of a large array leaves only white noise, so that no other start can do more than
 * fit that noise differently. */
#pragma once

#include "methods/multiway/tucker/model.h"

/* Judges by a sample of the last mode's fibres, and says no if that is too small to tell. */
mw_status mw_leaves_only_noise(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                               double loss, bool *is_noise);
