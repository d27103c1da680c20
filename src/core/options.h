/* Checking and recording a struct of options by its rows. */
#pragma once

#include "core/run.h"

/* Fails on a value out of range, or a required one that is not there. */
mw_status mw_check_options(mw_run *run, const mw_option *rows, const void *options);
mw_status mw_check_option_range(mw_run *run, const mw_option *row, const void *field);

/* Whether the field holds something other than zero. */
bool mw_option_is_given(const mw_option *row, const void *options);

/* The option's value, as a result lists it. */
mw_status mw_describe_option(mw_run *run, const mw_option *row, const void *options,
                             mw_value *value);

/* Lists them all in the result. */
mw_status mw_record_options(mw_run *run, const mw_option *rows, const void *options);

/* The common option of this name, whether or not an action takes it, or NULL. */
const mw_option *mw_find_common_option(const char *name);

/* Fails if a common option is set that is not among `rows`. */
mw_status mw_refuse_other_options(mw_run *run, const char *method, const mw_option *rows);
