#include "methods/clustering/series/input.h"

#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/result.h"
#include "core/roles.h"

#include <math.h>
#include <string.h>

/* A class's transition matrix has the square of this many cells. */
enum { MOST_STATES = 100 };

static mw_status list_states(mw_run *run, const mw_frame *frame, const mw_factor *factors,
                             mw_labels *states)
{
    mw_dictionary found = {0};
    for (size_t j = 0; j < frame->n_variables; j++)
        for (size_t level = 0; level < factors[j].levels.count; level++) {
            const char *text = factors[j].levels.text[level];
            MW_TRY(mw_dictionary_add(run, &found, text, strlen(text), &(int32_t){0}));
            if (found.count > MOST_STATES)
                return mw_fail(run, MW_BAD_DATA,
                               "%s has more than %d states by the column \"%.100s\", which is too "
                               "many for a Markov chain. Name the sequences' columns with "
                               "--columns, merge states, or for numbers choose another --model",
                               mw_source_name(frame->data), MOST_STATES, frame->variables[j].name);
        }
    mw_mode sorted;
    MW_TRY(mw_sort_mode(run, "state", mw_dictionary_labels(&found), &sorted));
    *states = sorted.labels;
    return MW_OK;
}

static mw_status code_states(mw_run *run, const mw_series_panel *fitted, mw_frame *frame,
                             mw_labels *states)
{
    mw_factor *factors;
    mw_column *coded;
    MW_NEW(run, factors, frame->n_variables);
    MW_NEW(run, coded, frame->n_variables);
    for (size_t j = 0; j < frame->n_variables; j++)
        MW_TRY(mw_column_as_factor(run, frame->data, &frame->variables[j], &factors[j]));
    if (fitted)
        *states = fitted->states;
    else
        MW_TRY(list_states(run, frame, factors, states));
    for (size_t j = 0; j < frame->n_variables; j++) {
        int32_t *state;
        double *codes;
        MW_TRY(mw_match_labels(run, factors[j].levels, *states, &state));
        MW_NEW_UNSET(run, codes, frame->n_rows);
        for (size_t i = 0; i < frame->n_rows; i++) {
            const int32_t level = factors[j].codes[i];
            if (level != MW_MISSING_CODE && state[level] == MW_MISSING_CODE)
                return mw_fail_at_cell(run, frame->data, &frame->variables[j], i,
                                       "is a state that the fit did not meet. Correct it, empty "
                                       "the cell, or fit again with these series");
            codes[i] = level == MW_MISSING_CODE ? (double)NAN : state[level];
        }
        coded[j] = (mw_column){frame->variables[j].name, codes, 1};
    }
    frame->variables = coded;
    return MW_OK;
}

/* Left open, that depends on whether the first column that was named is text. */
static mw_status holds_states(mw_run *run, const mw_data *data, mw_series_values values,
                              mw_labels names, bool *are_states)
{
    mw_column_list columns;
    bool are_numbers = values != MW_STATES;
    MW_TRY(names.count > 0 ? mw_find_fitted_columns(run, data, (mw_labels){1, names.text}, &columns)
                           : mw_find_columns(run, data, "columns", run->common->columns, &columns));
    if (values == MW_ANY_VALUES && columns.count > 0)
        MW_TRY(mw_holds_values(run, data, columns.column[0], false, &are_numbers));
    *are_states = !are_numbers;
    return MW_OK;
}

mw_status mw_read_series_frame(mw_run *run, const mw_data *data, const mw_panel_request *request,
                               mw_labels names, mw_frame_rules rules, mw_frame *frame,
                               mw_series_panel *panel)
{
    MW_TRY(holds_states(run, data, request->values, names, &rules.text_variables));
    rules.expected = names.count > 0 ? &names : NULL;
    MW_TRY(mw_read_frame(run, data, &rules, frame));
    panel->traits = (mw_profiling){frame->data, frame->unused, .weights = frame->weights};
    return rules.text_variables ? code_states(run, request->fitted, frame, &panel->states) : MW_OK;
}

mw_status mw_read_time_column(mw_run *run, const mw_data *data, const mw_column *column,
                              mw_time_axis *axis, int32_t **at)
{
    mw_factor labels;
    int32_t *position;
    const char *unread;
    MW_TRY(mw_raise_doubt(run, column->doubt));
    MW_TRY(mw_read_key(run, data, column, &labels));
    MW_TRY(mw_read_times(run, labels.levels, axis, &position, &unread));
    MW_NEW_UNSET(run, *at, data->table.n_rows);
    for (size_t row = 0; row < data->table.n_rows; row++) {
        if (labels.levels.text[labels.codes[row]] == unread)
            return mw_fail_at_cell(run, data, column, row,
                                   "cannot be read as a time. Give numbers, dates, or labels such "
                                   "as week3 throughout, or name another column with --time");
        (*at)[row] = position[labels.codes[row]];
    }
    axis->name = *column->name ? column->name : axis->name;
    return MW_OK;
}

/* Numbered columns after a column of dates may be the hours of each day, or shops. */
static mw_status warn_of_other_reading(mw_run *run, const mw_data *data)
{
    const char *name = data->table.columns->name;
    return mw_warn(
        run, "Each row was read as a series. If each column is one, use --time '%.100s'.", name);
}

static mw_status read_any_form(mw_run *run, const mw_data *data, const mw_panel_request *request,
                               mw_series_panel *panel)
{
    const mw_common_options *common = run->common;
    const bool is_array = data->kind == MW_ARRAY && data->array.n_modes > 2;
    if (is_array || (data->kind == MW_TABLE && mw_modes_to_split(run, data))) {
        if (request->values == MW_STATES || request->covariates || common->weights)
            return mw_fail(run, MW_BAD_USAGE,
                           "%s is read as an array of numbers, which has no states, covariates or "
                           "weights. Give a table in long form",
                           mw_source_name(data));
        return mw_read_array_panel(run, data, panel);
    }
    const mw_data *table;
    mw_labels family = {0};
    bool is_long = request->time || request->covariates || common->modes || common->value;
    MW_TRY(mw_as_table(run, data, &table));
    MW_TRY(mw_require_cells(run, table));
    if (!is_long && !common->columns && data->kind == MW_TABLE)
        MW_TRY(mw_find_column_family(run, table, &family));
    bool has_columns;
    MW_TRY(mw_has_columns_for_series(run, table, request, &has_columns));
    if (has_columns && (family.count == 0 || mw_was_fitted_to_columns(run)))
        return mw_read_column_panel(run, table, panel);
    if (has_columns && !run->fitted)
        MW_TRY(warn_of_other_reading(run, table));
    if (!is_long && !common->columns && data->kind == MW_TABLE) {
        if (family.count == 0)
            MW_TRY(mw_has_rows_for_times(run, table, &is_long));
        if (family.count == 0 && !is_long)
            MW_TRY(mw_looks_long(run, table, &(mw_tensor_rules){0}, &is_long));
    }
    return is_long ? mw_read_long_panel(run, table, request, panel)
                   : mw_read_wide_panel(run, table, request, family, panel);
}

static mw_status fill_with_zeros(mw_run *run, const mw_series_panel *panel, mw_track *track)
{
    const size_t n_series = panel->labels.count, n_times = panel->axis.count;
    const mw_track sparse = *track;
    if (panel->states.count > 0 || panel->covariates.count > 0)
        return mw_fail(run, MW_BAD_USAGE,
                       "--absent zero cannot stand for a state or a covariate. Leave it out, and "
                       "what is absent counts as a gap");
    MW_TRY(mw_new_track(run, n_series, mw_times(n_series, n_times), 0, track));
    for (size_t i = 0; i < n_series; i++) {
        track->first[i + 1] = (i + 1) * n_times;
        for (size_t t = 0, o = sparse.first[i]; t < n_times; t++) {
            const bool is_there = o < sparse.first[i + 1] && sparse.at[o] == (int32_t)t;
            track->at[i * n_times + t] = (int32_t)t;
            track->values[i * n_times + t] = is_there ? sparse.values[o++] : 0;
        }
    }
    return MW_OK;
}

static bool is_observed(const mw_series_panel *panel, size_t series)
{
    for (size_t v = 0; v < panel->variables.count; v++)
        if (mw_series_length(&panel->tracks[v], series) > 0)
            return true;
    return false;
}

static mw_status drop_empty_series(mw_run *run, mw_series_panel *panel)
{
    const size_t n_series = panel->labels.count;
    const char **kept, **dropped, *names;
    int32_t *rows;
    size_t n_kept = 0;
    MW_NEW_UNSET(run, kept, n_series);
    MW_NEW_UNSET(run, dropped, n_series);
    MW_NEW_UNSET(run, rows, n_series);
    for (size_t i = 0; i < n_series; i++) {
        if (!is_observed(panel, i)) {
            dropped[i - n_kept] = panel->labels.text[i];
            continue;
        }
        rows[n_kept] = panel->traits.rows ? panel->traits.rows[i] : (int32_t)i;
        kept[n_kept++] = panel->labels.text[i];
        for (size_t v = 0; v < panel->variables.count; v++)
            panel->tracks[v].first[n_kept] = panel->tracks[v].first[i + 1];
    }
    panel->labels = (mw_labels){n_kept, kept};
    panel->traits.rows = rows;
    if (n_kept == 0)
        return mw_fail(run, MW_BAD_DATA, "every value of %s is missing, so there is no series",
                       panel->source);
    if (n_kept == n_series)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){n_series - n_kept, dropped}, 5, &names));
    return mw_warn(run, "%zu series without any value had to be left out: %s.", n_series - n_kept,
                   names);
}

/* From a weight for each row to one for each series. */
static mw_status gather_weights(mw_run *run, mw_series_panel *panel)
{
    const size_t n_series = panel->labels.count;
    double *weights, mean = 0;
    MW_NEW_UNSET(run, weights, n_series);
    for (size_t i = 0; i < n_series; i++) {
        weights[i] = panel->traits.weights[panel->traits.rows[i]];
        mean += weights[i] / (double)n_series;
    }
    if (mean == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: every series with values has the weight 0. Leave out --weights",
                       panel->source);
    for (size_t i = 0; i < n_series; i++)
        weights[i] /= mean;
    panel->traits.weights = weights;
    return MW_OK;
}

mw_status mw_read_panel(mw_run *run, const mw_data *data, const mw_panel_request *request,
                        mw_series_panel *panel)
{
    *panel = (mw_series_panel){.source = mw_source_name(data)};
    MW_TRY(read_any_form(run, data, request, panel));
    for (size_t v = 0; run->common->absent == MW_ABSENT_ZERO && v < panel->variables.count; v++)
        MW_TRY(fill_with_zeros(run, panel, &panel->tracks[v]));
    MW_TRY(drop_empty_series(run, panel));
    return panel->traits.weights ? gather_weights(run, panel) : MW_OK;
}
