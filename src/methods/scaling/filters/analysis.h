#pragma once

#include "core/run.h"

mw_status mw_analyse_by_filters(mw_run *run, const mw_data *data, const void *options);
