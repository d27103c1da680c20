/* Monotone (isotonic) regression, by pooling adjacent violators. */
#pragma once

#include "core/run.h"

/* Room for a fit of up to `count` values. It is kept between fits, since large allocations are
 * slow. */
typedef struct mw_monotone_pool mw_monotone_room;
mw_status mw_allocate_monotone(mw_run *run, size_t count, mw_monotone_room **room);

/* Sets `fitted`, which may be `values`, to the non-decreasing sequence nearest to `values` in
 * weighted least squares. `weights` are positive, or NULL for equal ones. */
mw_status mw_fit_monotone(mw_run *run, const double *values, const double *weights, size_t count,
                          mw_monotone_room *room, double *fitted);
