#pragma once

#include "core/run.h"

mw_status mw_choquet_fit(mw_run *run, const mw_data *data, const void *options);
mw_status mw_choquet_predict(mw_run *run, const mw_data *data, const void *options);
