/* K-means, plain or with a weight for each variable (Nishida 2014; Huang and others 2005).
 * docs/methods/kmeans.md describes it. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/resampling.h"

typedef enum mw_kmeans_weighting {
    MW_KMEANS_PLAIN,
    MW_KMEANS_ENTROPY,
    MW_KMEANS_POWER,
} mw_kmeans_weighting;

typedef struct mw_kmeans_options {
    mw_common_options common;
    mw_sizes k;
    bool standardise;
    mw_kmeans_weighting weighting;
    mw_maybe_number lambda, beta;
    mw_resampling resampling;
    int iterations;
} mw_kmeans_options;

MW_DECLARE_METHOD(kmeans);
