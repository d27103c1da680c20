/* Utility functions whose criteria interact: the Choquet integral and the weighted disjunctive
 * normal form (Hullermeier and Schmitt 2014). */
#pragma once

#include "manyway/method.h"

enum { MW_CHOQUET_MAX_CRITERIA = 16 };

typedef enum mw_choquet_model { MW_CHOQUET_INTEGRAL, MW_WEIGHTED_DNF } mw_choquet_model;

typedef enum mw_choquet_task {
    MW_CHOQUET_ANY_TASK,
    MW_CHOQUET_REGRESSION,
    MW_CHOQUET_CLASSIFICATION,
} mw_choquet_task;

typedef struct mw_choquet_options {
    mw_common_options common;
    mw_choquet_model model;
    bool monotone;
    mw_sizes k;
    double smoothing;
    const mw_data *measure;
    const char *cost, *ideal, *scale, *range, *order;
    mw_choquet_task task;
    int repeats;
} mw_choquet_options;

MW_DECLARE_METHOD(choquet);
