/* The beta-binomial true-ratings model (Schindler, Lüpke and Decker 2014). */
#pragma once

#include "manyway/method.h"

typedef enum mw_ratings_estimator {
    MW_RATINGS_BY_LIKELIHOOD,
    MW_RATINGS_BY_MOMENTS,
} mw_ratings_estimator;

typedef struct mw_true_ratings_options {
    mw_common_options common;
    const char *range, *regroup;
    mw_maybe_number step;
    mw_ratings_estimator estimator;
    const char *recommended, *borrow;
    double level;
} mw_true_ratings_options;

MW_DECLARE_METHOD(true_ratings);
