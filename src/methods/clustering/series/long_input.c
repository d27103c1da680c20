/* Series from a table with a row for each time. */
#include "core/column_lists.h"
#include "core/long_form.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/clustering/series/input.h"

#include <math.h>
#include <stdlib.h>

typedef struct long_table {
    const mw_data *data;
    mw_column_list open; /* the columns that have no role yet */
    const mw_column *id, *time;
    const mw_column *variable; /* says what a row's value measures; may be NULL */
    mw_column_list values, covariates;
    mw_factor series, variables;
    int32_t *first_rows; /* of each series */
    int32_t *at;         /* each row's place on the axis */
    int32_t *order;      /* the rows by series, time and variable */
} long_table;

static const mw_column *column_named(mw_column_list columns, mw_labels names)
{
    for (size_t n = 0; n < names.count; n++)
        for (size_t j = 0; j < columns.count; j++)
            if (mw_same_ignoring_case(columns.column[j]->name, names.text[n]))
                return columns.column[j];
    return NULL;
}

static const mw_column *likely_time(mw_column_list columns)
{
    return column_named(columns, MW_SERIES_TIME_NAMES);
}

static mw_status claim_listed(mw_run *run, long_table *table, const char *option, const char *list,
                              mw_column_list *columns)
{
    MW_TRY(mw_find_columns(run, table->data, option, list, columns));
    for (size_t j = 0; j < columns->count; j++)
        mw_remove_column(&table->open, columns->column[j]);
    return MW_OK;
}

/* The column that the option names or, when predicting, that had its role; else it is left. */
static mw_status claim_named(mw_run *run, long_table *table, const char *role, const char *name,
                             const mw_column **column)
{
    const mw_labels fitted = run->fitted ? mw_result_role(run->fitted, role) : (mw_labels){0};
    if (name)
        MW_TRY(mw_find_column(run, table->data, role, name, column));
    else if (!*column && fitted.count == 1)
        MW_TRY(mw_look_up_column(run, table->data, fitted.text[0], column));
    mw_remove_column(&table->open, *column);
    return MW_OK;
}

static mw_status claim_by_options(mw_run *run, const mw_panel_request *request, long_table *table)
{
    const mw_common_options *common = run->common;
    mw_column_list modes;
    MW_TRY(mw_list_long_columns(run, table->data, &table->open));
    MW_TRY(claim_listed(run, table, "weights", common->weights, &(mw_column_list){0}));
    MW_TRY(claim_listed(run, table, "covariates", request->covariates, &table->covariates));
    MW_TRY(claim_listed(run, table, common->value ? "value" : "columns",
                        common->value ? common->value : common->columns, &table->values));
    MW_TRY(claim_listed(run, table, "modes", common->modes, &modes));
    if (modes.count == 1 || modes.count > 3)
        return mw_fail(run, MW_BAD_USAGE,
                       "--modes takes the columns of the series, the time and, if there are "
                       "several, the variable, in that order");
    const mw_column **keys[] = {&table->id, &table->time, &table->variable};
    for (size_t m = 0; m < modes.count; m++)
        *keys[m] = modes.column[m];
    MW_TRY(claim_named(run, table, "id", common->id, &table->id));
    MW_TRY(claim_named(run, table, "time", request->time, &table->time));
    return claim_named(run, table, "variable", NULL, &table->variable);
}

/* Claims `likely` or else the open column at `position`, unless the role is filled. */
static void claim_default(long_table *table, const mw_column *likely, size_t position,
                          const mw_column **column)
{
    if (!*column)
        *column = likely ? likely : position < table->open.count ? table->open.column[position] : 0;
    mw_remove_column(&table->open, *column);
}

static void claim_default_keys(long_table *table)
{
    claim_default(table, likely_time(table->open), table->id ? 0 : 1, &table->time);
    claim_default(table, column_named(table->open, MW_LABELS_OF("id", "series", "subject")), 0,
                  &table->id);
}

mw_status mw_has_rows_for_times(mw_run *run, const mw_data *data, bool *has_rows)
{
    long_table table = {.data = data};
    bool is_distinct = true;
    MW_TRY(claim_by_options(run, &(mw_panel_request){0}, &table));
    const bool has_time = table.time || likely_time(table.open);
    claim_default_keys(&table);
    if (has_time && table.id && table.open.count > 0)
        MW_TRY(mw_is_distinct(run, data, table.id, &is_distinct));
    *has_rows = !is_distinct;
    return MW_OK;
}

static bool have_same_cell(const mw_column *column, size_t a, size_t b)
{
    if (column->codes)
        return column->codes[a] == column->codes[b];
    const double x = mw_number_at(column, a), y = mw_number_at(column, b);
    return x == y || (isnan(x) && isnan(y));
}

/* The first row in which the column departs from its series' first row, or 0. */
static size_t find_change(const long_table *table, const mw_column *column)
{
    for (size_t row = 1; row < table->data->table.n_rows; row++)
        if (!have_same_cell(column, row, (size_t)table->first_rows[table->series.codes[row]]))
            return row;
    return 0;
}

static mw_status read_series(mw_run *run, long_table *table)
{
    MW_TRY(mw_read_key(run, table->data, table->id, &table->series));
    MW_NEW_UNSET(run, table->first_rows, table->series.levels.count);
    for (size_t row = table->data->table.n_rows; row-- > 0;)
        table->first_rows[table->series.codes[row]] = (int32_t)row;
    return MW_OK;
}

/* The last open column that changes within a series, or else the last. */
static size_t find_likely_values(const long_table *table)
{
    for (size_t j = table->open.count; table->first_rows && j-- > 0;)
        if (find_change(table, table->open.column[j]) > 0)
            return j;
    return table->open.count - 1;
}

static mw_status cast_roles(mw_run *run, const mw_panel_request *request, long_table *table)
{
    MW_TRY(claim_by_options(run, request, table));
    if (request->fitted)
        MW_TRY(mw_find_fitted_columns(run, table->data, request->fitted->covariates,
                                      &table->covariates));
    if (request->fitted && table->values.count == 0 && mw_result_role(run->fitted, "time").count)
        MW_TRY(mw_find_fitted_columns(run, table->data, mw_result_role(run->fitted, "variables"),
                                      &table->values));
    claim_default_keys(table);
    if (table->id)
        MW_TRY(read_series(run, table));
    if (table->values.count == 0) {
        MW_NEW(run, table->values.column, 1);
        table->values.count = 1;
        claim_default(table, column_named(table->open, MW_LABELS_OF("value", "state")),
                      find_likely_values(table), table->values.column);
    }
    for (size_t j = 0; j < table->values.count; j++)
        mw_remove_column(&table->open, table->values.column[j]);
    if (!table->id || !table->time || !table->values.column[0] || table->id == table->time)
        return mw_fail(run, MW_BAD_DATA,
                       "%s is read in long form, which needs a column each for the series, the "
                       "time and the value. Name them with --id, --time and --value",
                       mw_source_name(table->data));
    return MW_OK;
}

static int compare_rows(const void *left, const void *right, void *argument)
{
    const long_table *table = argument;
    const int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    const int32_t *keys[] = {table->series.codes, table->at, table->variables.codes};
    for (size_t k = 0; k < MW_COUNT(keys); k++)
        if (keys[k] && keys[k][a] != keys[k][b])
            return keys[k][a] - keys[k][b];
    return 0;
}

/* The first row in order that repeats the one before it, or NULL. */
static const int32_t *sort_rows(long_table *table)
{
    const size_t n_rows = table->data->table.n_rows;
    qsort_r(table->order, n_rows, sizeof *table->order, compare_rows, table);
    for (const int32_t *row = table->order + 1; row < table->order + n_rows; row++)
        if (compare_rows(row - 1, row, table) == 0)
            return row;
    return NULL;
}

/* Where a series has a time twice, a text column that tells those rows apart names variables. */
static mw_status order_rows(mw_run *run, long_table *table)
{
    MW_NEW_UNSET(run, table->order, table->data->table.n_rows);
    for (size_t row = 0; row < table->data->table.n_rows; row++)
        table->order[row] = (int32_t)row;
    if (table->variable)
        MW_TRY(mw_read_key(run, table->data, table->variable, &table->variables));
    const int32_t *repeat = sort_rows(table);
    for (size_t j = 0; repeat && !table->variable && j < table->open.count; j++) {
        const mw_column *column = table->open.column[j];
        if (column->numbers || column->codes[repeat[0]] == column->codes[repeat[-1]])
            continue;
        table->variable = column;
        MW_TRY(mw_read_key(run, table->data, column, &table->variables));
        repeat = sort_rows(table);
    }
    char earlier[MW_ROW_NAME_SIZE];
    if (repeat)
        return mw_fail_at_cell(run, table->data, table->time, (size_t)repeat[0],
                               "repeats the time of %s in the series \"%.100s\" of \"%.100s\". "
                               "Keep one row, or name the columns with --id and --time, or with "
                               "--modes SERIES,TIME,VARIABLE",
                               mw_name_row(run, table->data, (size_t)repeat[-1], earlier),
                               table->series.levels.text[table->series.codes[*repeat]],
                               table->id->name);
    if (table->variable && table->values.count > 1)
        return mw_fail(run, MW_BAD_USAGE,
                       "\"%.100s\" names the variables, so only one column can hold their values. "
                       "Name it with --value",
                       table->variable->name);
    return MW_OK;
}

static mw_status fill_track(mw_run *run, const long_table *table, const mw_column *values,
                            int32_t variable, const mw_column *covariates, mw_track *track)
{
    const size_t n_rows = table->data->table.n_rows, n_covariates = table->covariates.count;
    const int32_t *measures = table->variables.codes;
    size_t most = 0, end = 0;
    for (size_t row = 0; row < n_rows; row++)
        most += !measures || measures[row] == variable;
    MW_TRY(mw_new_track(run, table->series.levels.count, most, n_covariates, track));
    for (size_t r = 0; r < n_rows; r++) {
        const size_t row = (size_t)table->order[r];
        if ((!measures || measures[row] == variable) && !isnan(mw_number_at(values, row))) {
            for (size_t c = 0; c < n_covariates; c++)
                track->covariates[end * n_covariates + c] = mw_number_at(&covariates[c], row);
            track->at[end] = table->at[row];
            track->values[end++] = mw_number_at(values, row);
        }
        track->first[table->series.codes[row] + 1] = end;
    }
    return MW_OK;
}

static mw_status fill_tracks(mw_run *run, const long_table *table, const mw_frame *frame,
                             mw_series_panel *panel)
{
    mw_column *covariates;
    MW_NEW(run, covariates, table->covariates.count);
    for (size_t c = 0; c < table->covariates.count; c++)
        MW_TRY(mw_column_as_numbers(run, table->data, table->covariates.column[c], &covariates[c]));
    MW_TRY(mw_name_columns(run, table->covariates, &panel->covariates));
    panel->labels = table->series.levels;
    panel->variables = table->variable ? table->variables.levels : frame->variable_names;
    MW_NEW(run, panel->tracks, panel->variables.count);
    for (size_t v = 0; v < panel->variables.count; v++)
        MW_TRY(fill_track(run, table, &frame->variables[table->variable ? 0 : v], (int32_t)v,
                          covariates, &panel->tracks[v]));
    return MW_OK;
}

/* Only a column that is constant within each series can describe it. */
static mw_status find_traits(mw_run *run, const long_table *table, mw_profiling *traits)
{
    traits->rows = table->first_rows;
    size_t n_traits = 0;
    for (size_t j = 0; j < traits->columns.count; j++)
        if (find_change(table, traits->columns.column[j]) == 0)
            traits->columns.column[n_traits++] = traits->columns.column[j];
    traits->columns.count = n_traits;
    const mw_column weights = {run->common->weights, traits->weights, 1};
    const size_t row = traits->weights ? find_change(table, &weights) : 0;
    if (row > 0)
        return mw_fail_at_cell(run, table->data, &weights, row,
                               "differs from the weight in its series' first row. Give all the "
                               "rows of a series one weight");
    return MW_OK;
}

mw_status mw_read_long_panel(mw_run *run, const mw_data *data, const mw_panel_request *request,
                             mw_series_panel *panel)
{
    long_table table = {.data = data};
    mw_labels names;
    mw_frame frame;
    MW_TRY(cast_roles(run, request, &table));
    MW_TRY(mw_read_time_column(run, data, table.time, &panel->axis, &table.at));
    MW_TRY(order_rows(run, &table));
    const mw_frame_rules rules = {
        .no_automatic_id = true,
        .no_labels = true,
        .own_roles = {{"id", run->common->id || run->fitted ? NULL : table.id->name},
                      {"time", table.time->name},
                      {"variable", table.variable ? table.variable->name : NULL},
                      {"covariates", request->covariates}}};
    MW_TRY(mw_name_columns(run, table.values, &names));
    MW_TRY(mw_read_series_frame(run, data, request, names, rules, &frame, panel));
    MW_TRY(fill_tracks(run, &table, &frame, panel));
    return find_traits(run, &table, &panel->traits);
}
