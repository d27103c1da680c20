/* Smallest space analysis, with facet partitions (Guttman 1968; Manabe 2014). docs/methods/ssa.md
 * describes it. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/scaling.h"

typedef enum mw_ssa_coefficient {
    MW_SSA_COEFFICIENT_UNSAID, /* Pearson's, if the table clearly holds answers */
    MW_SSA_PEARSON,
    MW_SSA_MONOTONICITY,
} mw_ssa_coefficient;

typedef struct mw_ssa_options {
    mw_common_options common;
    mw_sizes dims;
    mw_ties ties;
    mw_ssa_coefficient coefficient;
    bool symmetrise;
    const mw_data *item_info;
    const char *facets, *center_item;
    int rings, iterations;
} mw_ssa_options;

MW_DECLARE_METHOD(ssa);
