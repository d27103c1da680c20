/* The parts of the saved model. Whatever serves as an index is checked on loading. */
#pragma once

#include "core/result.h"
#include "methods/prediction/fm/coding.h"

mw_status mw_fm_save_integers(mw_run *run, const char *name, const int32_t *values, size_t count);

/* A count of MW_FM_ANY_COUNT is filled in. All values must lie from `least` to `most`. */
#define MW_FM_ANY_COUNT SIZE_MAX
mw_status mw_fm_load_integers(mw_run *run, const char *name, int32_t least, size_t most,
                              size_t *count, int32_t **values);

/* `count` + 1 values that rise from 0 to `total`. */
mw_status mw_fm_load_starts(mw_run *run, const char *name, size_t count, size_t total,
                            int32_t **starts);

mw_status mw_fm_save_coding(mw_run *run, const mw_fm_coding *coding);
mw_status mw_fm_load_coding(mw_run *run, mw_fm_coding *coding);

/* Hands the draws' memory over to the result. */
mw_status mw_fm_save_draws(mw_run *run, const mw_fm_draws *draws);
mw_status mw_fm_load_draws(mw_run *run, const mw_fm_features *features, mw_fm_draws *draws);
