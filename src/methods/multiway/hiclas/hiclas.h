/* Hierarchical classes analysis: overlapping bundles and if-then hierarchies. */
#pragma once

#include "manyway/method.h"

enum { MW_HICLAS_FIXABLE_MODES = 4 };

typedef enum mw_hiclas_operator { MW_HICLAS_MAX, MW_HICLAS_SUM } mw_hiclas_operator;

typedef enum mw_hiclas_loss { MW_HICLAS_USUAL_LOSS, MW_HICLAS_L1, MW_HICLAS_L2 } mw_hiclas_loss;

typedef enum mw_hiclas_algorithm {
    MW_HICLAS_COMBINED,
    MW_HICLAS_ALTERNATING,
    MW_HICLAS_ANNEALING,
} mw_hiclas_algorithm;

typedef enum mw_hiclas_update {
    MW_HICLAS_UPDATE_BY_RANK,
    MW_HICLAS_EXACT,
    MW_HICLAS_GREEDY,
} mw_hiclas_update;

typedef enum mw_hiclas_start {
    MW_HICLAS_MIXED_STARTS,
    MW_HICLAS_RATIONAL,
    MW_HICLAS_PERTURBED,
    MW_HICLAS_RANDOM,
} mw_hiclas_start;

typedef enum mw_hiclas_criterion {
    MW_HICLAS_HULL_OR_AIC,
    MW_HICLAS_AIC,
    MW_HICLAS_HULL,
    MW_HICLAS_SCREE,
} mw_hiclas_criterion;

typedef struct mw_hiclas_options {
    mw_common_options common;
    mw_sizes rank;
    const char *model; /* one name, or several to choose among, separated by commas */
    bool conjunctive;
    const char *unreduced;
    mw_hiclas_operator combine; /* --operator */
    mw_hiclas_loss loss;
    mw_maybe_number threshold;
    mw_maybe_integer core_values;
    const char *constrain;
    const mw_data *fix[MW_HICLAS_FIXABLE_MODES], *fix_core;
    mw_hiclas_algorithm algorithm;
    mw_hiclas_update update;
    mw_hiclas_start init;
    mw_hiclas_criterion criterion;
    bool bayes;
    int error_rates, chains, draws, burn_in;
} mw_hiclas_options;

MW_DECLARE_METHOD(hiclas);
