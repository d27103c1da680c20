/* What a fit tells its reader. */
#pragma once

#include "methods/prediction/fm/coding.h"
#include "methods/prediction/fm/training.h"

/* Statistics, sentences, the learning curves, calibration and the regularisation values. */
mw_status mw_fm_summarise(mw_run *run, const mw_fm_coding *coding, const mw_fm_training *training,
                          const mw_fm_outcome *outcome);

/* The held-out loss of `count` ranks, of which training->rank was chosen. */
mw_status mw_fm_add_selection(mw_run *run, const mw_fm_training *training, int first_rank,
                              const double *losses, size_t count);

/* Every feature's weight, and the map of the group `items` unless that is MW_MISSING_CODE. */
mw_status mw_fm_add_effects(mw_run *run, const mw_fm_coding *coding, const mw_fm_target *target,
                            const mw_fm_draws *draws, int32_t items);
