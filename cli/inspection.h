/* What `manyway inspect` finds out about a file. */
#pragma once

#include "core/run.h"
#include "manyway/io.h"

#include <jansson.h>

/* It takes every option that gives columns a role. */
extern const mw_action inspection_action;

/* The members are those of `manyway inspect --json`. `*found` is the caller's, also on failure. */
mw_status inspect_data(mw_run *run, const mw_data *data, const mw_common_options *options,
                       size_t n_rows_shown, json_t **found);
