/* Multidimensional scaling by Kruskal's stress. docs/methods/mds.md describes it. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/scaling.h"

typedef enum mw_mds_distance {
    MW_MDS_DISTANCE_UNSAID, /* Euclidean, if the table clearly holds cases by variables */
    MW_MDS_EUCLIDEAN,
    MW_MDS_MANHATTAN,
    MW_MDS_BRAY_CURTIS,
} mw_mds_distance;

typedef struct mw_mds_options {
    mw_common_options common;
    mw_sizes dims;
    mw_level level;
    mw_ties ties;
    mw_stress_formula stress;
    bool symmetrise;
    const mw_data *pair_weights;
    mw_mds_distance distance;
    bool standardise;
    int iterations;
} mw_mds_options;

MW_DECLARE_METHOD(mds);
