/* The logistic model of which regime holds at a time. `logits` has an intercept and a slope on the
 * share of the span for each regime; the first regime's stay at 0. */
#pragma once

#include "methods/clustering/series/curve.h"

/* Sets the log probability of each regime. */
void mw_log_regime_probabilities(const double *logits, size_t n_regimes, double share,
                                 double *logs);

/* One Newton step that does not lower the likelihood of the weights in `sums`, regimes by times. */
mw_status mw_improve_switching(mw_run *run, const mw_time_axis *axis, const mw_time_sums *sums,
                               size_t n_regimes, double *logits);

/* For a start: where each of `n_segments` ends, as a share of the span. They are the best of some
 * random ones for a regression in each. */
mw_status mw_draw_segments(mw_run *run, const mw_time_axis *axis, mw_matrix basis,
                           const mw_time_sums *sums, size_t n_segments, double *cuts);
