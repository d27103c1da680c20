/* Hierarchical Bayes metric conjoint analysis with latent classes (Baier 2014). */
#pragma once

#include "manyway/method.h"

enum { MW_CONJOINT_MOST_CLASSES = 20 };

typedef struct mw_conjoint_options {
    mw_common_options common;
    mw_sizes k;
    const char *linear, *categorical, *holdout;
    int chains, draws, burn_in;
} mw_conjoint_options;

MW_DECLARE_METHOD(conjoint);
