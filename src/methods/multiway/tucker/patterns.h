/* Fitting the observed cells of an array whose long mode was shortened although it has gaps.
 * `model` is one of the short array, and its factor for that mode is neither read nor written. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/components/long_mode.h"
#include "methods/multiway/tucker/model.h"

mw_status mw_fit_tucker_patterns(mw_run *run, const mw_shortened *shortened,
                                 const mw_tucker_model *model, mw_iteration *iteration);

/* The long mode's own factor, which is orthonormal after a fit. */
mw_status mw_score_tucker_patterns(mw_run *run, const mw_shortened *shortened,
                                   const mw_tucker_model *model, mw_matrix scores);
