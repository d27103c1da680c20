/* Monotone (isotonic) regression, by pooling adjacent violators. */
#pragma once

#include "core/run.h"

/* Sets `fitted`, which may be `values`, to the non-decreasing sequence nearest to `values` in
 * weighted least squares. `weights` are positive, or NULL for equal ones. */
mw_status mw_fit_monotone(mw_run *run, const double *values, const double *weights, size_t count,
                          double *fitted);
