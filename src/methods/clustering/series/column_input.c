/* Series as the columns of a table whose first column holds the times. */
#include "core/column_lists.h"
#include "core/dates.h"
#include "core/long_form.h"
#include "core/matching.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/clustering/series/input.h"

#include <math.h>

enum { FEWEST_SERIES = 3 };

static mw_status list_series(mw_run *run, const mw_data *data, mw_column_list *series)
{
    MW_TRY(mw_list_long_columns(run, data, series));
    mw_remove_column(series, data->table.columns);
    return MW_OK;
}

/* A long table may also have a new time in every row, but then whole numbers that repeat name its
 * series. */
static mw_status may_name_series(mw_run *run, const mw_data *data, const mw_column *column,
                                 bool *may)
{
    mw_factor factor;
    *may = true;
    for (size_t row = 0; row < data->table.n_rows && *may; row++)
        *may = mw_number_at(column, row) == floor(mw_number_at(column, row));
    if (!*may)
        return MW_OK;
    MW_TRY(mw_column_as_factor(run, data, column, &factor));
    *may = 2 * factor.levels.count <= data->table.n_rows;
    return MW_OK;
}

/* As when each year is a series of months. */
static bool are_named_by_calendar(mw_column_list columns)
{
    const mw_labels names =
        MW_LABELS_OF("jan*", "feb*", "mar*", "apr*", "may*", "jun*", "jul*", "aug*", "sep*", "oct*",
                     "nov*", "dec*", "mon*", "tue*", "wed*", "thu*", "fri*", "sat*", "sun*");
    size_t count = 0;
    for (size_t j = 0; j < columns.count; j++)
        count += mw_matches_any(columns.column[j]->name, names);
    return 4 * count > 3 * columns.count;
}

static bool holds_times(const mw_column *column, const char *named)
{
    if (named)
        return mw_same_ignoring_case(column->name, named);
    return mw_matches_any(column->name, MW_SERIES_TIME_NAMES) ||
           (column->codes && column->codes[0] != MW_MISSING_CODE &&
            mw_parse_date(column->levels.text[column->codes[0]], &(double){0}));
}

bool mw_was_fitted_to_columns(const mw_run *run)
{
    return run->fitted && mw_result_role(run->fitted, "series").count > 0;
}

mw_status mw_has_columns_for_series(mw_run *run, const mw_data *data,
                                    const mw_panel_request *request, bool *has_columns)
{
    const mw_common_options *common = run->common;
    mw_column_list series;
    bool is_long;
    *has_columns = false;
    if (common->id || common->columns || common->value || common->modes || common->weights ||
        request->covariates || request->values == MW_STATES ||
        !holds_times(data->table.columns, request->time))
        return MW_OK;
    MW_TRY(list_series(run, data, &series));
    for (size_t j = 0; j < series.count; j++)
        if (!series.column[j]->numbers)
            return MW_OK;
    if (series.count < (mw_was_fitted_to_columns(run) ? 1 : FEWEST_SERIES) ||
        (!request->time && !mw_was_fitted_to_columns(run) && are_named_by_calendar(series)))
        return MW_OK;
    MW_TRY(may_name_series(run, data, series.column[0], &is_long));
    return is_long ? MW_OK : mw_is_distinct(run, data, data->table.columns, has_columns);
}

static mw_status order_rows(mw_run *run, const mw_data *data, mw_series_panel *panel,
                            size_t **row_at)
{
    int32_t *at;
    MW_TRY(mw_read_time_column(run, data, data->table.columns, &panel->axis, &at));
    MW_NEW(run, *row_at, panel->axis.count);
    for (size_t row = data->table.n_rows; row-- > 0;)
        (*row_at)[at[row]] = row;
    for (size_t row = 0; row < data->table.n_rows; row++)
        if ((*row_at)[at[row]] != row)
            return mw_fail_at_cell(run, data, data->table.columns, row,
                                   "repeats an earlier time. Keep one of the rows");
    return MW_OK;
}

mw_status mw_read_column_panel(mw_run *run, const mw_data *data, mw_series_panel *panel)
{
    static const char *const unnamed[] = {"value"};
    mw_column_list series;
    size_t *row_at;
    MW_TRY(list_series(run, data, &series));
    MW_TRY(order_rows(run, data, panel, &row_at));
    MW_TRY(mw_name_columns(run, series, &panel->labels));
    MW_TRY(mw_record_role(run, "time", MW_LABELS_OF(data->table.columns->name)));
    MW_TRY(mw_record_role(run, "series", panel->labels));
    panel->variables = (mw_labels){1, unnamed};
    MW_NEW(run, panel->tracks, 1);
    mw_track *track = panel->tracks;
    MW_TRY(mw_new_track(run, series.count, series.count * panel->axis.count, 0, track));
    for (size_t i = 0, end = 0; i < series.count; track->first[++i] = end) {
        mw_column values;
        MW_TRY(mw_column_as_numbers(run, data, series.column[i], &values));
        for (size_t t = 0; t < panel->axis.count; t++) {
            track->at[end] = (int32_t)t;
            track->values[end] = mw_number_at(&values, row_at[t]);
            end += !isnan(track->values[end]);
        }
    }
    return MW_OK;
}
