/* The search over subsets of variables. */
#pragma once

#include "methods/prediction/lda/subsets.h"

typedef struct mw_lda_selecting {
    const mw_lda_space *variables; /* a row for each */
    size_t most;
    bool tries_all; /* or else it is stepwise */
    mw_lda_judge judge;
} mw_lda_selecting;

/* With a class to favour, it searches again, and holds the other classes to the error rates of the
 * subset that it found first. */
mw_status mw_lda_select(mw_run *run, mw_lda_selecting job, int32_t favoured, mw_lda_ladder *ladder);
