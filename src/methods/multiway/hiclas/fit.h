#pragma once

#include "core/run.h"

/* `given` points at mw_hiclas_options. */
mw_status mw_hc_fit(mw_run *run, const mw_data *data, const void *given);
