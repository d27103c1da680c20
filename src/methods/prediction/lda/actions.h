/* Fitting, and classing new cases. */
#pragma once

#include "core/run.h"

mw_status mw_lda_fit(mw_run *run, const mw_data *input, const void *fit_options);
mw_status mw_lda_predict(mw_run *run, const mw_data *data, const void *predict_options);
