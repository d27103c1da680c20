/* Partitions of units into clusters: their sizes, their fixed order, and how far two agree. Weights
 * may be NULL, for 1 each. */
#pragma once

#include "core/run.h"

typedef struct mw_partition {
    size_t n_units, n_clusters;
    int32_t *cluster; /* of each unit, from 0 */
} mw_partition;

static inline double mw_weight_at(const double *weights, size_t unit)
{
    return weights ? weights[unit] : 1;
}

/* With every unit in cluster 0. */
mw_status mw_new_partition(mw_run *run, size_t n_units, size_t n_clusters, mw_partition *partition);

static inline size_t mw_largest_size(mw_sizes sizes)
{
    size_t largest = 0;
    for (int r = 0; r < sizes.count; r++)
        largest = MW_MAX(largest, (size_t)sizes.range[r].to);
    return largest;
}

/* A new partition for each size that --k lists, in rising order, up to the `most` that the data
 * allow. `limited_by` names what there are only so many of. */
mw_status mw_new_partitions(mw_run *run, size_t n_units, mw_sizes sizes, size_t most,
                            const char *limited_by, mw_partition **partitions, size_t *count);

/* The number of units in each cluster. */
mw_status mw_count_members(mw_run *run, const mw_partition *partition, int32_t **sizes);

/* Renumbers the clusters: the heaviest first, and of equal ones that with the earlier unit. */
mw_status mw_order_clusters(mw_run *run, const double *weights, mw_partition *partition);

/* The arrays are the caller's, with a place for each cluster of the first partition. */
typedef struct mw_agreement {
    double adjusted_rand; /* Hubert and Arabie 1985 */
    double *jaccard;      /* with the cluster most like it; NaN for one of no weight */
    int32_t *match;       /* that cluster */
} mw_agreement;

/* Each unit counts as `frequencies` cases. */
mw_status mw_compare_partitions(mw_run *run, const mw_partition *first, const mw_partition *second,
                                const double *frequencies, mw_agreement *agreement);
