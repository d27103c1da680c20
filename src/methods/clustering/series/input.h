/* Reading series from wide tables, long tables and arrays. */
#pragma once

#include "core/frame.h"
#include "methods/clustering/series/panel.h"

typedef enum mw_series_values { MW_ANY_VALUES, MW_NUMBERS, MW_STATES } mw_series_values;

typedef struct mw_panel_request {
    const char *time, *covariates; /* the options; may be NULL */
    mw_series_values values;
    const mw_series_panel
        *fitted; /* when predicting: the variables, covariates and states to expect */
} mw_panel_request;

/* Series without any observation are left out, with a warning. */
mw_status mw_read_panel(mw_run *run, const mw_data *data, const mw_panel_request *request,
                        mw_series_panel *panel);

/* The likeliest first. */
#define MW_SERIES_TIME_NAMES                                                                       \
    MW_LABELS_OF("time", "t", "date", "datetime", "timestamp", "day", "week", "month", "year",     \
                 "hour", "wave", "period", "occasion", "visit", "age")

/* The rest serves the readers of each form. `data` is a table. */
mw_status mw_read_wide_panel(mw_run *run, const mw_data *data, const mw_panel_request *request,
                             mw_labels family, mw_series_panel *panel);
mw_status mw_read_array_panel(mw_run *run, const mw_data *data, mw_series_panel *panel);
mw_status mw_read_long_panel(mw_run *run, const mw_data *data, const mw_panel_request *request,
                             mw_series_panel *panel);

mw_status mw_read_column_panel(mw_run *run, const mw_data *data, mw_series_panel *panel);

/* Whether the first column has a new time in each row, and the others could each be a series. */
mw_status mw_has_columns_for_series(mw_run *run, const mw_data *data,
                                    const mw_panel_request *request, bool *has_columns);

bool mw_was_fitted_to_columns(const mw_run *run);

/* `*at` gives each row's place on the axis. */
mw_status mw_read_time_column(mw_run *run, const mw_data *data, const mw_column *column,
                              mw_time_axis *axis, int32_t **at);

/* The names of a run of columns such as age_1 to age_18; none if no run stands out. */
mw_status mw_find_column_family(mw_run *run, const mw_data *data, mw_labels *family);

/* Whether a table has a column named like a time, and several rows for a series. */
mw_status mw_has_rows_for_times(mw_run *run, const mw_data *data, bool *has_rows);

/* Reads the frame whose variables are `names` or, if there are none, the usual ones. If they hold
 * states, its variables are the states' codes. Fills in what the frame tells of the panel. */
mw_status mw_read_series_frame(mw_run *run, const mw_data *data, const mw_panel_request *request,
                               mw_labels names, mw_frame_rules rules, mw_frame *frame,
                               mw_series_panel *panel);
