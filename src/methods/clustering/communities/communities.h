/* Communities in a graph, by maximising modularity. See docs/methods/communities.md.
 *
 * The data are a graph; a square array or sparse matrix of weights; or a table of edges or baskets.
 */
#pragma once

#include "manyway/method.h"

typedef enum mw_communities_effort {
    MW_EFFORT_DEFAULT,
    MW_EFFORT_FAST,
    MW_EFFORT_BEST,
} mw_communities_effort;

typedef enum mw_communities_algorithm {
    MW_BY_EFFORT,
    MW_ALGORITHM_RG,
    MW_ALGORITHM_CGGC,
    MW_ALGORITHM_CGGCI,
} mw_communities_algorithm;

typedef enum mw_basket_weighting { MW_BASKETS_BY_COUNT, MW_BASKETS_BY_COSINE } mw_basket_weighting;

typedef struct mw_communities_options {
    mw_common_options common;
    mw_communities_effort effort;
    double resolution;
    mw_communities_algorithm algorithm;
    mw_maybe_integer ensemble_size, sample_size, final_sample_size;
    const char *baskets;
    mw_basket_weighting weighting;
    bool bipartite, simplify;
    int null;
} mw_communities_options;

MW_DECLARE_METHOD(communities);
