/* Total information analysis, and cluster analysis through filters (Nishisato 2014).
 * docs/methods/filters.md describes it. */
#pragma once

#include "manyway/manyway.h"

typedef enum mw_filters_cross_term { MW_FILTERS_RHO, MW_FILTERS_SQRT_RHO } mw_filters_cross_term;

typedef struct mw_filters_options {
    mw_common_options common;
    mw_filters_cross_term cross_term;
    mw_maybe_number percentile;
    mw_maybe_integer nearest;
    mw_sizes k;
    bool multiple, as_counts;
} mw_filters_options;

MW_DECLARE_METHOD(filters);
