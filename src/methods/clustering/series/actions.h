#pragma once

#include "core/run.h"
#include "methods/clustering/series/series.h"

typedef struct mw_series_predict_options {
    mw_common_options common;
    const char *time;
} mw_series_predict_options;

mw_status mw_series_fit(mw_run *run, const mw_data *data, const void *options);
mw_status mw_series_predict(mw_run *run, const mw_data *data, const void *options);
