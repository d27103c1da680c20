/* The model's parts. */
#pragma once

#include "methods/prediction/lda/model.h"

mw_status mw_lda_save(mw_run *run, const mw_lda_cases *cases, const mw_lda_curving *curving,
                      const mw_lda_model *model);

/* Reads the model, and the new cases as it needs them; its variables then index theirs. */
mw_status mw_lda_load(mw_run *run, const mw_data *data, size_t n_classes, mw_lda_cases *cases,
                      mw_lda_model *model);
