/* Ward's method and its logarithmic form, with exchange and validation (Mucha 2014).
 * docs/methods/ward.md describes them. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/resampling.h"

typedef enum mw_ward_criterion { MW_WARD_SS, MW_WARD_LOG } mw_ward_criterion;

typedef enum mw_ward_distance {
    MW_WARD_DISTANCE_UNSAID, /* Euclidean, unless the table looks like proximities */
    MW_WARD_EUCLIDEAN,
    MW_WARD_CHI_SQUARE,
} mw_ward_distance;

typedef enum mw_ward_side { MW_WARD_ROWS, MW_WARD_COLUMNS } mw_ward_side;

typedef struct mw_ward_options {
    mw_common_options common;
    mw_sizes k;
    mw_ward_criterion criterion;
    mw_ward_distance distance;
    mw_ward_side cluster;
    bool standardise, squared, symmetrise, exchange;
    mw_resampling resampling;
    int iterations;
} mw_ward_options;

MW_DECLARE_METHOD(ward);
