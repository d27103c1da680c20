/* How closely the answers to each two items go together, among those who answered both. */
#pragma once

#include "methods/scaling/ssa/ssa.h"
#include "numeric/linalg.h"

typedef struct mw_answers {
    mw_matrix items;       /* a row for each item and a column for each person; NaN is no answer */
    const double *weights; /* positive and at most 1 */
} mw_answers;

/* Fills a square matrix. A pair is NaN if fewer than three answered both items, or they all gave
 * one of them the same answer. */
mw_status mw_correlate_items(mw_run *run, const mw_answers *answers, mw_ssa_coefficient coefficient,
                             double *correlations);
