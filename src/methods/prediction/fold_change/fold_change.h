/* Fold change classifiers: votes of rules that compare two measurements of one sample. */
#pragma once

#include "manyway/method.h"

typedef enum mw_fold_change_rules {
    MW_FOLD_CHANGE_PAIRS,
    MW_FOLD_CHANGE_RAYS,
    MW_FOLD_CHANGE_BOTH,
} mw_fold_change_rules;

typedef enum mw_fold_change_vote {
    MW_FOLD_CHANGE_MAJORITY,
    MW_FOLD_CHANGE_CONJUNCTION,
} mw_fold_change_vote;

typedef struct mw_fold_change_options {
    mw_common_options common;
    const char *threshold; /* a number, or "search" */
    mw_maybe_integer size;
    mw_fold_change_rules rules;
    mw_fold_change_vote vote;
    const char *positive;
    bool log_scale;
    double log_base;
    double delta;
    int repeats;
} mw_fold_change_options;

MW_DECLARE_METHOD(fold_change);
