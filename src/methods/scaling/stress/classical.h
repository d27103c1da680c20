/* Torgerson's classical scaling, as the rational start. */
#pragma once

#include "methods/scaling/stress/scaling.h"

/* `points` has a row for each object, and fewer columns. Ordinal data give their ranks, unless
 * the values themselves have under half the stress in the first `dims` columns. */
mw_status mw_scale_classically(mw_run *run, const mw_scaling *s, size_t dims, mw_matrix points);
