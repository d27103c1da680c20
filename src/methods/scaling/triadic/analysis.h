#pragma once

#include "core/run.h"

mw_status mw_analyse_triads(mw_run *run, const mw_data *data, const void *given);
