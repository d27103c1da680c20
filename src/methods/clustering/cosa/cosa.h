/* Hierarchical subspace clustering of objects by variables by occasions (Tanioka and Yadohisa
 * 2014). docs/methods/cosa.md describes it. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/resampling.h"

typedef enum mw_cosa_linkage { MW_COSA_MAX_DISTANCE, MW_COSA_MAX_WEIGHT } mw_cosa_linkage;
typedef enum mw_cosa_start { MW_COSA_KNN, MW_COSA_BIRCH } mw_cosa_start;
typedef enum mw_cosa_dissimilarity { MW_COSA_ABSOLUTE, MW_COSA_SQUARED } mw_cosa_dissimilarity;

typedef enum mw_cosa_scale {
    MW_COSA_SCALE_CELLS,
    MW_COSA_SCALE_VARIABLES,
    MW_COSA_SCALE_NOTHING,
} mw_cosa_scale;

typedef struct mw_cosa_options {
    mw_common_options common;
    mw_sizes k;
    mw_maybe_number lambda, eta;
    mw_cosa_linkage linkage;
    mw_cosa_start start;
    mw_maybe_integer p;
    int rounds;
    mw_maybe_number threshold;
    mw_cosa_dissimilarity dissimilarity;
    mw_cosa_scale scale;
    const mw_data *info;
    mw_resampling resampling;
} mw_cosa_options;

MW_DECLARE_METHOD(cosa);
