/* Scoring new samples on a model's components. */
#pragma once

#include "methods/multiway/components/cells.h"

extern const mw_output mw_score_outputs[];

// clang-format off
#define MW_SCORING_ACTION(predict)                                                                 \
    {.work = (predict), .forms = MW_TAKES_ARRAY, .abilities = MW_HANDLES_MISSING,                  \
     .options_size = sizeof(mw_common_options), .outputs = mw_score_outputs}
// clang-format on

/* Regresses each prepared sample's observed cells on `patterns`, which has a row for each cell of a
 * sample and a column for each component, and writes the result. */
mw_status mw_score_samples(mw_run *run, mw_prepared *array, mw_matrix patterns, bool nonnegative);
