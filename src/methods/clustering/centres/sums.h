/* Passes over a block of points, which add to a row of sums for each cluster. */
#pragma once

#include "methods/clustering/centres/points.h"
#include "numeric/kernel.h"

/* The mass, each column's first moment about the cluster's pivot, and each column's second. */
MW_DECLARE_KERNEL(void, mw_add_moments,
                  (const mw_points *points, const int32_t *cluster, const double *const *pivots,
                   size_t begin, size_t end, double *sums));

/* Of a cluster: its far side is where direction . x is above the threshold. */
typedef struct mw_cuts_of_clusters {
    mw_matrix means, directions;
    double *thresholds; /* infinite for a cluster that is not cut */
} mw_cuts_of_clusters;

/* The far side's mass, then that side's offsets from the centre. */
MW_DECLARE_KERNEL(void, mw_add_far_sides,
                  (const mw_points *points, const int32_t *cluster, const mw_cuts_of_clusters *cuts,
                   size_t begin, size_t end, double *sums));
