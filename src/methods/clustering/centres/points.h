/* Weighted points, and the centres of their clusters. */
#pragma once

#include "methods/clustering/partition/partition.h"
#include "numeric/linalg.h"

typedef struct mw_points {
    mw_matrix rows; /* complete */
    const double
        *masses;        /* NULL for 1 each; a point of no mass is placed, but counts for nothing */
    bool are_distances; /* the rows hold squared distances between the points, not coordinates */
} mw_points;

static inline double mw_mass(const mw_points *points, size_t i)
{
    return mw_weight_at(points->masses, i);
}

/* The same points with their masses multiplied, as by a bootstrap replicate. */
mw_status mw_reweight_points(mw_run *run, const mw_points *points, const double *multipliers,
                             mw_points *reweighted);

/* Counts the distinct points that have mass, and stops at `enough`. For each point that has mass,
 * `twins`, if given, receives the first that equals it. */
mw_status mw_count_distinct(mw_run *run, const mw_points *points, size_t enough, int32_t *twins,
                            size_t *count);

typedef struct mw_centres {
    double *mass, *within; /* of each cluster: its mass and its sum of squares */
    double loss;           /* the total of `within` */
    /* A row for each cluster. For distances, `means` holds each point's mean squared distance to
     * the members, which exceeds that to their centre by within / mass. */
    mw_matrix means;
    double *column_loss; /* for coordinates: each column's part of the loss */
} mw_centres;

mw_status mw_find_centres(mw_run *run, const mw_points *points, const mw_partition *partition,
                          mw_centres *centres);

/* Of all the points as one cluster. */
mw_status mw_find_centre_of_all(mw_run *run, const mw_points *points, mw_centres *centre);

/* Rows to a block, for loops over points whose blocks hold sums for every cluster. */
static inline size_t mw_points_per_block(const mw_points *points)
{
    return MW_MAX(2048, points->rows.n_rows / 32 + 1);
}
