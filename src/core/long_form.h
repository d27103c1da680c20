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

/* The columns that could be modes or the value: all but a row counter and dropped ones. */
mw_status mw_list_long_columns(mw_run *run, const mw_data *data, mw_column_list *candidates);

/* Finds the modes and the value, which is NULL if each row is a tick, and records their roles. */
mw_status mw_cast_long_roles(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                             mw_column_list *modes, const mw_column **value);

/* A mode's column as categories, of which none may be missing. */
mw_status mw_read_key(mw_run *run, const mw_data *data, const mw_column *column, mw_factor *factor);

/* Sorts the levels, so that the order of the rows cannot change the fit. */
mw_status mw_sort_mode(mw_run *run, const char *name, mw_labels levels, mw_mode *mode);

/* Sets the extents and the number of cells from the modes, unless that is past the limits. */
mw_status mw_size_tensor(mw_run *run, const mw_data *data, mw_tensor *tensor);

/* --split-columns or, when predicting for a table as wide as the fit's, the fit's. May be NULL. */
const char *mw_modes_to_split(const mw_run *run, const mw_data *data);

mw_status mw_fold_columns(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                          mw_tensor *tensor);
