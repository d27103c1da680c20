/* What surrounds every method's own work, when fitting and when predicting. */
#include "core/job.h"
#include "core/no_input.h"
#include "core/options.h"
#include "core/result.h"
#include "core/where.h"

#include <string.h>

typedef struct request {
    const mw_method *method;
    const mw_result *fitted; /* NULL when fitting */
    const mw_data *data;
    const void *options; /* NULL for the defaults */
    mw_result **result;
} request;

const char *mw_version(void)
{
    return MW_VERSION;
}

const mw_method *mw_method_find(const char *name)
{
    for (const mw_method *const *method = mw_methods(); *method; method++)
        if (strcmp((*method)->name, name) == 0)
            return *method;
    return NULL;
}

static mw_status record_count(mw_run *run, const char *name, size_t count)
{
    return mw_record_input(run, (mw_value){name, MW_VALUE_INTEGER, .number = (double)count});
}

static mw_status record_size(mw_run *run, const mw_data *data)
{
    size_t n_cells = 1;
    switch (data->kind) {
    case MW_TABLE:
        MW_TRY(record_count(run, "rows", data->table.n_rows));
        return record_count(run, "columns", data->table.n_columns);
    case MW_SPARSE:
        MW_TRY(record_count(run, "rows", data->sparse.n_rows));
        return record_count(run, "columns", data->sparse.n_columns);
    case MW_GRAPH:
        MW_TRY(record_count(run, "vertices", data->graph.n_vertices));
        return record_count(run, "edges", data->graph.n_edges);
    case MW_ARRAY:
        if (data->array.n_modes < 1 || data->array.n_modes > MW_MAX_MODES)
            return mw_fail(run, MW_BAD_DATA, "an array must have 1 to %d modes, not %d",
                           MW_MAX_MODES, data->array.n_modes);
        for (int mode = 0; mode < data->array.n_modes; mode++)
            n_cells = mw_times(n_cells, data->array.extent[mode]);
        MW_TRY(record_count(run, "modes", (size_t)data->array.n_modes));
        return record_count(run, "cells", n_cells);
    }
    return mw_fail(run, MW_BAD_USAGE, "the data are of no known kind");
}

static mw_status record_input(mw_run *run, const mw_data *data)
{
    if (data->source)
        MW_TRY(mw_record_input(run, (mw_value){"source", MW_VALUE_TEXT, .text = data->source}));
    for (size_t i = 0; i < data->warnings.count; i++)
        MW_TRY(mw_warn(run, "%s", data->warnings.text[i]));
    for (size_t i = 0; i < data->settings.count; i++)
        MW_TRY(mw_record_option(run, data->settings.item[i]));
    return mw_is_no_input(data) ? MW_OK : record_size(run, data);
}

static mw_status carry_out(mw_run *run, void *argument)
{
    const double started = mw_now();
    const request *asked = argument;
    const mw_action *action = asked->fitted ? &asked->method->predict : &asked->method->fit;
    const void *options = asked->options;
    if (!options) {
        char *defaults;
        MW_NEW_UNSET(run, defaults, action->options_size);
        mw_action_defaults(action, defaults);
        options = run->common = (const mw_common_options *)defaults;
    }
    run->job->action = action;
    run->job->stage = asked->fitted ? "predicting" : "fitting";
    run->fitted = asked->fitted;

    mw_option rows[MW_MAX_OPTIONS];
    mw_action_options(action, rows);
    MW_TRY(mw_check_options(run, rows, options));
    MW_TRY(mw_refuse_other_options(run, asked->method->name, rows));
    MW_TRY(mw_begin_result(run, &(mw_result_heading){asked->method->name, mw_version(),
                                                     asked->fitted != NULL, action->outputs}));
    MW_TRY(mw_record_options(run, rows, options));
    MW_TRY(
        mw_record_option(run, (mw_value){"threads", MW_VALUE_INTEGER, .number = run->n_threads}));
    if (!asked->data && !(action->forms & MW_TAKES_NO_INPUT))
        return mw_fail(run, MW_BAD_USAGE, "%s needs data, and was given none", asked->method->name);
    const mw_data *whole = asked->data ? asked->data : &MW_NO_INPUT, *data;
    MW_TRY(record_input(run, whole));
    MW_TRY(mw_select_rows(run, whole, &data));
    MW_TRY(action->work(run, data, options));
    if (run->job->cut_short)
        MW_TRY(mw_warn(run,
                       "The time limit of %g s cut the run short. This is the best result found by "
                       "then, and another run may not repeat it.",
                       run->common->time_limit.value));
    *asked->result = mw_finish_result(run, mw_now() - started);
    return MW_OK;
}

mw_status mw_fit(const mw_method *method, const mw_data *data, const void *options,
                 const mw_host *host, mw_result **result, mw_error *error)
{
    *result = NULL;
    return mw_with_run(options, host, error, carry_out,
                       &(request){method, NULL, data, options, result});
}

static mw_status find_predictor(mw_run *run, void *argument)
{
    request *asked = argument;
    const char *name = asked->fitted->method;
    asked->method = mw_method_find(name);
    if (!asked->method)
        return mw_fail(run, MW_BAD_DATA,
                       "the result was made by the method \"%s\", which this version of manyway "
                       "lacks. Upgrade manyway",
                       name);
    if (asked->fitted->is_prediction)
        return mw_fail(run, MW_BAD_USAGE,
                       "this result holds predictions. Give the result of the fit instead");
    if (!asked->method->predict.work)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s has nothing to predict for new data. Fit it to them instead", name);
    return MW_OK;
}

mw_status mw_find_predictor(const mw_result *fitted, const mw_method **method, mw_error *error)
{
    request asked = {.fitted = fitted};
    const mw_status status = mw_with_run(MW_ONE_THREAD, NULL, error, find_predictor, &asked);
    *method = asked.method;
    return status;
}

mw_status mw_predict(const mw_result *fitted, const mw_data *data, const void *options,
                     const mw_host *host, mw_result **result, mw_error *error)
{
    *result = NULL;
    const mw_method *method;
    MW_TRY(mw_find_predictor(fitted, &method, error));
    return mw_with_run(options, host, error, carry_out,
                       &(request){method, fitted, data, options, result});
}
