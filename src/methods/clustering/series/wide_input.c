/* Series as the rows of a table, or along the second mode of an array. */
#include "core/dictionary.h"
#include "core/parallel.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/clustering/series/input.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { VALUES_A_BLOCK = 1 << 15 };

/* A code for each stem, in any letter case; none for a name without a digit. */
static mw_status code_stem(mw_run *run, const char *name, mw_dictionary *stems, int32_t *code)
{
    char stem[64];
    const size_t length = MW_MIN(mw_stem_length(name), sizeof stem);
    *code = MW_MISSING_CODE;
    if (!strpbrk(name, "0123456789") || strcmp(name, "Unnamed: 0") == 0)
        return MW_OK;
    for (size_t c = 0; c < length; c++)
        stem[c] = (char)tolower((unsigned char)name[c]);
    return mw_dictionary_add(run, stems, stem, length, code);
}

static mw_status find_claimed_columns(mw_run *run, const mw_data *data, bool **is_claimed)
{
    const mw_own_role roles[] = {
        {"drop", run->common->drop}, {"id", run->common->id}, {"weights", run->common->weights}};
    MW_NEW(run, *is_claimed, data->table.n_columns);
    for (size_t r = 0; r < MW_COUNT(roles); r++) {
        mw_column_list columns;
        MW_TRY(mw_find_columns(run, data, roles[r].option, roles[r].list, &columns));
        for (size_t j = 0; j < columns.count; j++)
            (*is_claimed)[columns.column[j] - data->table.columns] = true;
    }
    /* In a file without a header, the labels are named like the values. */
    if (!run->common->id && mw_lacks_column_names(&data->table) && !**is_claimed)
        MW_TRY(mw_holds_row_labels(run, data, data->table.columns, true, false, *is_claimed));
    return MW_OK;
}

mw_status mw_find_column_family(mw_run *run, const mw_data *data, mw_labels *family)
{
    const mw_table *table = &data->table;
    mw_dictionary stems = {0};
    int32_t *stem, largest = 0;
    size_t *counts, n_numbered = 0;
    const char **names;
    bool *is_claimed;
    MW_TRY(find_claimed_columns(run, data, &is_claimed));
    MW_NEW(run, stem, table->n_columns);
    MW_NEW(run, counts, table->n_columns);
    MW_NEW(run, names, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++) {
        MW_TRY(code_stem(run, is_claimed[j] ? "" : table->columns[j].name, &stems, &stem[j]));
        n_numbered += stem[j] != MW_MISSING_CODE;
        if (stem[j] != MW_MISSING_CODE && ++counts[stem[j]] > counts[largest])
            largest = stem[j];
    }
    const bool stands_out = counts[largest] >= 3 && 3 * counts[largest] > 2 * n_numbered;
    *family = (mw_labels){0, names};
    for (size_t j = 0; stands_out && j < table->n_columns; j++)
        if (stem[j] == largest)
            names[family->count++] = table->columns[j].name;
    return MW_OK;
}

/* `*column_at` gives, for each time, the label that has it. */
static mw_status read_axis(mw_run *run, mw_labels labels, mw_series_panel *panel,
                           size_t **column_at)
{
    int32_t *position;
    const char *unread;
    MW_TRY(mw_read_times(run, labels, &panel->axis, &position, &unread));
    MW_NEW(run, *column_at, labels.count);
    for (size_t j = 0; j < labels.count; j++)
        (*column_at)[position[j]] = j;
    for (size_t j = 0; j < labels.count; j++)
        if ((*column_at)[position[j]] != j)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" and \"%.100s\" name the same time. Rename one, or leave "
                           "it out with --drop",
                           panel->source, labels.text[j], labels.text[(*column_at)[position[j]]]);
    if (!unread)
        return MW_OK;
    return mw_warn(run,
                   "The names from \"%s\" to \"%s\" give no times, so they count as equally "
                   "spaced, in their order. If other columns hold the series, use --columns.",
                   labels.text[0], labels.text[labels.count - 1]);
}

typedef struct taking {
    const mw_column *columns; /* for each time */
    size_t n_times;
    const int32_t *rows;
    mw_track *track;
} taking;

/* A series starts where it would without gaps. Its length goes in place of its end. */
static mw_status take_series(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const taking job = *(const taking *)argument;
    for (size_t i = begin; i < end; i++) {
        const size_t row = job.rows ? (size_t)job.rows[i] : i;
        double *values = job.track->values + i * job.n_times;
        int32_t *at = job.track->at + i * job.n_times;
        size_t length = 0;
        for (size_t t = 0; t < job.n_times; t++) {
            const double value = mw_number_at(&job.columns[t], row);
            at[length] = (int32_t)t;
            values[length] = value;
            length += !isnan(value);
        }
        job.track->first[i + 1] = length;
    }
    return MW_OK;
}

static void close_gaps(mw_track *track, size_t n_series, size_t n_times)
{
    for (size_t i = 0; i < n_series; i++) {
        const size_t first = track->first[i], length = track->first[i + 1];
        track->first[i + 1] += first;
        if (first == i * n_times)
            continue;
        memmove(track->values + first, track->values + i * n_times, length * sizeof *track->values);
        memmove(track->at + first, track->at + i * n_times, length * sizeof *track->at);
    }
}

/* From a column for each label of the time and, within that, each variable. `rows`, if
 * given, says which row each series has. */
static mw_status take_values(mw_run *run, const mw_column *columns, const size_t *column_at,
                             const int32_t *rows, mw_series_panel *panel)
{
    const size_t n_series = panel->labels.count, n_times = panel->axis.count;
    const size_t n_variables = panel->variables.count;
    mw_column *by_time;
    MW_NEW(run, by_time, n_times);
    MW_NEW(run, panel->tracks, n_variables);
    for (size_t v = 0; v < n_variables; v++) {
        mw_track *track = &panel->tracks[v];
        MW_TRY(mw_new_track(run, n_series, n_series * n_times, 0, track));
        for (size_t t = 0; t < n_times; t++)
            by_time[t] = columns[column_at[t] * n_variables + v];
        MW_TRY(mw_parallel_for(run, n_series, 8 + VALUES_A_BLOCK / n_times, take_series,
                               &(taking){by_time, n_times, rows, track}));
        close_gaps(track, n_series, n_times);
    }
    return MW_OK;
}

/* New series have the columns of a wide fit, unless they lack some and have a run of their own. */
static mw_status prefer_fitted_columns(mw_run *run, const mw_table *table, mw_labels *names)
{
    const mw_labels fitted = mw_result_role(run->fitted, "variables");
    const char **present;
    int32_t *position;
    if (run->common->columns || mw_result_role(run->fitted, "time").count > 0)
        return MW_OK;
    MW_NEW(run, present, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++)
        present[j] = table->columns[j].name;
    MW_TRY(mw_match_labels(run, fitted, (mw_labels){table->n_columns, present}, &position));
    for (size_t j = 0; j < fitted.count; j++)
        if (position[j] == MW_MISSING_CODE && names->count > 0)
            return MW_OK;
    *names = fitted;
    return MW_OK;
}

mw_status mw_read_wide_panel(mw_run *run, const mw_data *data, const mw_panel_request *request,
                             mw_labels family, mw_series_panel *panel)
{
    static const char *const unnamed[] = {"value"};
    mw_frame frame;
    size_t *column_at;
    if (run->fitted)
        MW_TRY(prefer_fitted_columns(run, &data->table, &family));
    MW_TRY(mw_read_series_frame(run, data, request, family, (mw_frame_rules){0}, &frame, panel));
    panel->labels = frame.labels;
    panel->variables = (mw_labels){1, unnamed};
    if (mw_lacks_column_names(&data->table))
        MW_TRY(mw_numbered_labels(run, "", frame.n_variables, &frame.variable_names));
    MW_TRY(read_axis(run, frame.variable_names, panel, &column_at));
    return take_values(run, frame.variables, column_at, NULL, panel);
}

mw_status mw_read_array_panel(mw_run *run, const mw_data *data, mw_series_panel *panel)
{
    mw_tensor tensor;
    mw_column *columns;
    size_t *column_at;
    MW_TRY(mw_read_tensor(run, data, &(mw_tensor_rules){.min_modes = 3, .max_modes = 3}, &tensor));
    const size_t n_columns = tensor.extent[1] * tensor.extent[2];
    MW_NEW(run, columns, n_columns);
    for (size_t j = 0; j < n_columns; j++)
        columns[j] = (mw_column){"", tensor.values + j, (ptrdiff_t)n_columns};
    const int32_t *rows = tensor.modes[0].write_order;
    const char **labels;
    MW_NEW(run, labels, tensor.extent[0]);
    for (size_t i = 0; i < tensor.extent[0]; i++)
        labels[i] = tensor.modes[0].labels.text[rows ? (size_t)rows[i] : i];
    panel->labels = (mw_labels){tensor.extent[0], labels};
    panel->variables = tensor.modes[2].labels;
    MW_TRY(read_axis(run, tensor.modes[1].labels, panel, &column_at));
    return take_values(run, columns, column_at, rows, panel);
}
