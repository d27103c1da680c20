/* The exchange method (Hartigan 1975; Spath 1985), which moves one point at a time, for the two
 * criteria of Mucha (2014). */
#pragma once

#include "core/starts.h"
#include "methods/clustering/centres/points.h"

#include <math.h>

/* Zeroed, it is the sum of squares. */
typedef struct mw_criterion {
    bool is_log;
    double floor; /* added to each sum of squares under the logarithm, to keep it finite */
} mw_criterion;

static inline double mw_cluster_cost(mw_criterion criterion, double mass, double within)
{
    return criterion.is_log ? mass * log((within + criterion.floor) / mass) : within;
}

double mw_criterion_of(mw_criterion criterion, const mw_centres *centres);

/* Sweeps until no move lowers the criterion, which is `outcome`'s loss. Every cluster must have
 * mass, and keeps some. Points of no mass go to the nearest centre. */
mw_status mw_exchange(mw_run *run, const mw_points *points, mw_criterion criterion,
                      mw_partition *partition, mw_iteration *outcome);
