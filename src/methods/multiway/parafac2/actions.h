#pragma once

#include "core/run.h"

mw_status mw_fit_parafac2(mw_run *run, const mw_data *data, const void *options);
mw_status mw_predict_parafac2(mw_run *run, const mw_data *data, const void *options);
