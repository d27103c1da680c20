/* The method's two actions. */
#pragma once

#include "core/run.h"

mw_status mw_fc_fit(mw_run *run, const mw_data *data, const void *fit_options);
mw_status mw_fc_predict(mw_run *run, const mw_data *data, const void *predict_options);
