/* Classification and clustering by dual scaling, with naive Bayes beside it (Mucha 2014). */
#pragma once

#include "manyway/method.h"

enum { MW_DUAL_SCALING_MAX_BINS = 100, MW_DUAL_SCALING_MAX_CLASSES = 100 };

typedef struct mw_dual_scaling_options {
    mw_common_options common;
    int bins;
    mw_numbers breaks;
    const char *categorical, *positive;
    double smoothing;
    int iterations, repeats;
} mw_dual_scaling_options;

MW_DECLARE_METHOD(dual_scaling);
