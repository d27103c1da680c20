/* Which columns of a table are predictors, and of what kind. */
#pragma once

#include "methods/prediction/fm/coding.h"

typedef struct mw_fm_predictor {
    mw_fm_kind kind;
    const mw_column *source;
    bool fills_gaps;   /* of a category: an empty cell counts as an unseen level */
    mw_column numeric; /* of a quantity */
    mw_sets cells;     /* otherwise; a category has no `start`, and a code for each row */
} mw_fm_predictor;

/* Reads `source` as its `kind`. */
mw_status mw_fm_read_predictor(mw_run *run, const mw_data *data, mw_fm_predictor *predictor);

/* Reads the frame, records the roles, and gives the predictors, at least one. */
mw_status mw_fm_choose_predictors(mw_run *run, const mw_data *data, const mw_fm_options *options,
                                  mw_frame *frame, mw_fm_predictor **predictors, size_t *count);
