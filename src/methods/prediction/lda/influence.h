/* The sample influence function, eq. (7). */
#pragma once

#include "methods/prediction/lda/model.h"

/* A row for each column of residuals, and a column for each class k: -(n_g - 1) times the change,
 * when the case is deleted, in the mean score of all the original cases of class k. A score is the
 * log odds of the own class, averaged over the others. It is NaN for the last case of a class. */
mw_status mw_lda_influence(mw_run *run, const mw_lda_analysis *analysis, mw_matrix *influence);

/* A case is flagged if this, its lowest influence, is negative: deleting it parts the classes. */
double mw_lda_harm(mw_matrix influence, size_t column);
