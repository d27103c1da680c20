/* Hierarchical clustering of distribution-valued dissimilarities (Matsui, Komiya, Minami and Mizuta
 * 2014). docs/methods/distributions.md describes it. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/resampling.h"

typedef struct mw_distributions_options {
    mw_common_options common;
    mw_sizes k;
    const mw_data *info;
    mw_resampling resampling;
} mw_distributions_options;

MW_DECLARE_METHOD(distributions);
