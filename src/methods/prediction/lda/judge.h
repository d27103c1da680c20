/* Judging a subset of variables or of deleted cases, by the space that it leaves. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"
#include "methods/prediction/lda/sample.h"

typedef struct mw_lda_judge {
    size_t n_folds;     /* 0 for leave-one-out */
    mw_lda_list *folds; /* each one's columns */
    int32_t favoured;   /* a class, or MW_MISSING_CODE */
    double *baseline;   /* with one: each class's error rate, which the others must not exceed */
} mw_lda_judge;

/* It favours no class. */
mw_status mw_lda_appoint_judge(mw_run *run, const mw_lda_space *space, size_t n_folds,
                               mw_lda_judge *judge);

/* From now on it favours a class, with the error rates in this space as the baseline. */
mw_status mw_lda_favour(mw_run *run, const mw_lda_space *space, mw_matrix products, int32_t class,
                        mw_lda_judge *judge);

/* Less is better, and earlier fields come first. */
typedef struct mw_lda_loss {
    double shortfall; /* of the other classes from their baselines */
    double error;     /* the rate among all cases, or in the favoured class */
    size_t size;
    double closeness; /* minus the squared distances between the classes */
} mw_lda_loss;

bool mw_lda_is_less(mw_lda_loss a, mw_lda_loss b);

/* Sets all but the size. `n_errors` has room for each class. */
mw_status mw_lda_find_loss(mw_run *run, const mw_lda_judge *judge, const mw_lda_space *space,
                           mw_matrix products, double *n_errors, mw_lda_loss *loss);
