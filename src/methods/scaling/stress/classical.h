/* Torgerson's classical scaling, as the rational start. */
#pragma once

#include "methods/scaling/stress/scaling.h"

/* `points` has a row for each object, and fewer columns. For ordinal data both the proximities and
 * their ranks are scaled, and the map with less stress in its first `dims` columns is kept. */
mw_status mw_scale_classically(mw_run *run, const mw_scaling *s, size_t dims, mw_matrix points);
