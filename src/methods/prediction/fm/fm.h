/* Factorization machines that learn their own regularisation (Rendle 2014). */
#pragma once

#include "manyway/method.h"

enum { MW_FM_MAX_RANK = 256 };

typedef enum mw_fm_solver { MW_FM_MCMC, MW_FM_SGDA, MW_FM_SGD } mw_fm_solver;

typedef enum mw_fm_task { MW_FM_ANY_TASK, MW_FM_REGRESSION, MW_FM_CLASSIFICATION } mw_fm_task;

/* Which parameters have a regularisation value to themselves. */
typedef enum mw_fm_grouping {
    MW_FM_BY_BOTH,
    MW_FM_BY_COLUMN,
    MW_FM_BY_FACTOR,
    MW_FM_AS_ONE,
} mw_fm_grouping;

typedef enum mw_fm_penalty { MW_FM_L2, MW_FM_L1, MW_FM_ELASTIC_NET } mw_fm_penalty;

typedef struct mw_fm_options {
    mw_common_options common;
    mw_fm_solver solver;
    mw_fm_task task;
    mw_sizes rank;
    mw_maybe_integer epochs;
    const char *numeric, *categorical, *sets, *user, *item;
    mw_fm_grouping grouping;
    mw_fm_penalty penalty;
    mw_maybe_number l2, l1, step;
    double holdout;
    bool equal_noise;
    int draws;
    double model_size; /* megabytes */
} mw_fm_options;

typedef struct mw_fm_predict_options {
    mw_common_options common;
    double level;
    mw_maybe_integer top;
} mw_fm_predict_options;

MW_DECLARE_METHOD(fm);
