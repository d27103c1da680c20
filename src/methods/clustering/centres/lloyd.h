/* Lloyd's method, with bounds to pass over points that cannot move. */
#pragma once

#include "core/starts.h"
#include "methods/clustering/centres/points.h"

/* Alternates from the centres in `means`, which it reorders and overwrites, until no point moves or
 * the rounds counted in `outcome` reach its limit; it sets no loss. `reach` receives for each point
 * a bound, usually close, on the distance to its centre. */
mw_status mw_run_lloyd(mw_run *run, const mw_points *points, mw_matrix means,
                       mw_partition *partition, double *reach, mw_iteration *outcome);
