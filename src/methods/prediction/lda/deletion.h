/* The search over deleted cases, Fig. 3. */
#pragma once

#include "methods/prediction/lda/model.h"
#include "methods/prediction/lda/subsets.h"

/* Sets a ladder for each class, from the subsets of its `most` most harmful flagged cases. Their
 * items are rows. A class keeps two cases, and the error is that among the cases that are left. */
mw_status mw_lda_search_deletions(mw_run *run, const mw_lda_analysis *analysis,
                                  const mw_lda_judge *judge, size_t most, mw_lda_ladder *ladders);
