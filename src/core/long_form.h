/* Tables in long form: a row for each cell of an array. Private to the core. */
#pragma once

#include "core/tensor.h"

/* Whether a table's shape says that it is long. */
mw_status mw_looks_long(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                        bool *is_long);

mw_status mw_pivot_long_form(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                             mw_tensor *tensor);

mw_status mw_check_mode_count(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                              size_t n_modes);
