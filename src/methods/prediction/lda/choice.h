/* Choosing the variables and then the cases, from all rows or from a fold's. */
#pragma once

#include "methods/prediction/lda/lda.h"
#include "methods/prediction/lda/model.h"
#include "methods/prediction/lda/subsets.h"

typedef struct mw_lda_problem {
    mw_lda_data data;
    const mw_lda_options *options;
    size_t most_variables, n_folds;
    int32_t favoured; /* a class, or MW_MISSING_CODE */
} mw_lda_problem;

typedef struct mw_lda_choice {
    mw_lda_list variables, rows; /* that are kept, in their own order */
    mw_lda_ladder selection;     /* without rungs if there was no search */
    mw_lda_ladder *deletions;    /* for each class, or NULL */
    const mw_lda_rung *deleted;  /* one of their rungs */
} mw_lda_choice;

mw_status mw_lda_choose(mw_run *run, const mw_lda_problem *problem, mw_lda_list rows,
                        mw_lda_choice *choice);

/* Chooses and fits anew in each fold. */
mw_status mw_lda_cross_validate(mw_run *run, const mw_lda_problem *problem, const mw_folds *folds,
                                mw_verdicts *verdicts);
