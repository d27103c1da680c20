/* Linear discriminant analysis, with each case's influence and searches over variables and cases.
 */
#pragma once

#include "manyway/method.h"

typedef enum mw_lda_selection { MW_LDA_NONE, MW_LDA_STEPWISE, MW_LDA_ALL } mw_lda_selection;

typedef enum mw_lda_judgement {
    MW_LDA_BY_LEAVE_ONE_OUT,
    MW_LDA_BY_FOLDS,
    MW_LDA_BY_BOTH,
} mw_lda_judgement;

typedef enum mw_lda_prior { MW_LDA_PROPORTIONAL, MW_LDA_EQUAL } mw_lda_prior;

typedef enum mw_lda_summary { MW_LDA_MAXIMUM, MW_LDA_MEAN } mw_lda_summary;

typedef struct mw_lda_options {
    mw_common_options common;
    mw_lda_selection select;
    mw_maybe_integer most_variables;
    int n_deletable;
    mw_lda_judgement judge;
    const char *favour;
    mw_lda_prior prior;
    const char *curves, *centre_line, *along;
    int sections;
    mw_lda_summary summary;
    mw_maybe_integer intervals;
    int repeats;
} mw_lda_options;

MW_DECLARE_METHOD(lda);
