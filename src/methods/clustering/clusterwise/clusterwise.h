/* Clusterwise regression: classes of rows, each with a regression of its own. */
#pragma once

#include "manyway/method.h"

typedef enum mw_clusterwise_model {
    MW_CLUSTERWISE_MIXTURE,
    MW_CLUSTERWISE_FUZZY,
    MW_CLUSTERWISE_CRISP,
} mw_clusterwise_model;

typedef enum mw_clusterwise_criterion {
    MW_CLUSTERWISE_BIC,
    MW_CLUSTERWISE_ICL,
} mw_clusterwise_criterion;

typedef struct mw_clusterwise_options {
    mw_common_options common;
    mw_sizes k;
    mw_clusterwise_model model;
    const char *factors;
    double fuzziness;
    bool equal_variances;
    mw_clusterwise_criterion criterion;
    int iterations;
} mw_clusterwise_options;

MW_DECLARE_METHOD(clusterwise);
