#include "methods/simulation/scratch/series.h"

#include "core/result.h"
#include "core/where.h"

#include <math.h>

enum { FEWEST_SAMPLES = 5 };

static mw_status find_time(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                           const mw_column **time)
{
    static const char *const names[] = {"time", "t", "seconds", "time_s", "time (s)", "time [s]"};
    if (options->time)
        return mw_find_column(run, data, "time", options->time, time);
    *time = NULL;
    for (size_t i = 0; i < MW_COUNT(names) && !*time; i++)
        MW_TRY(mw_look_up_column(run, data, names[i], time));
    return MW_OK;
}

mw_status mw_is_force_series(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                             bool *is_series)
{
    const mw_column *time;
    MW_TRY(find_time(run, data, options, &time));
    *is_series = options->series || time;
    return MW_OK;
}

static mw_status copy_numbers(mw_run *run, const mw_column *column, size_t count, double **copy)
{
    MW_NEW_UNSET(run, *copy, count);
    for (size_t i = 0; i < count; i++)
        (*copy)[i] = mw_number_at(column, i);
    return MW_OK;
}

static mw_status read_times(mw_run *run, const mw_data *data, const mw_column *column,
                            double **time)
{
    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, data, column, &numeric));
    MW_TRY(copy_numbers(run, &numeric, data->table.n_rows, time));
    for (size_t i = 0; i < data->table.n_rows; i++)
        if (isnan((*time)[i]) || (i > 0 && (*time)[i] < (*time)[i - 1]))
            return mw_fail_at_cell(run, data, column, i,
                                   "does not follow the time before it. Give one scratch, in order "
                                   "of time; --where picks one of several");
    if ((*time)[0] == (*time)[data->table.n_rows - 1])
        return mw_fail(run, MW_BAD_DATA,
                       "%s: \"%.100s\" never changes. Name the seconds with --time",
                       mw_source_name(data), column->name);
    return MW_OK;
}

static mw_status read_channels(mw_run *run, const mw_frame *frame, mw_force_series *series)
{
    series->names = frame->variable_names;
    MW_NEW(run, series->forces, frame->n_variables);
    for (size_t j = 0; j < frame->n_variables; j++) {
        double *values, sum = 0, count = 0;
        MW_TRY(copy_numbers(run, &frame->variables[j], frame->n_rows, &values));
        for (size_t i = 0; i < frame->n_rows; i++) {
            sum += isnan(values[i]) ? 0 : values[i];
            count += !isnan(values[i]);
        }
        if (count < FEWEST_SAMPLES)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" has fewer than %d values, too few to smooth. Give a "
                           "longer series, or --drop the column",
                           mw_source_name(frame->data), series->names.text[j], FEWEST_SAMPLES);
        series->forces[j] = values;
        MW_TRY(mw_add_finding(run, "%s has a mean of %.4g over %.0f samples.",
                              series->names.text[j], sum / count, count));
    }
    return MW_OK;
}

mw_status mw_read_force_series(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                               mw_force_series *series)
{
    const mw_column *column;
    MW_TRY(find_time(run, data, options, &column));
    mw_frame frame;
    const mw_frame_rules rules = {.no_labels = true,
                                  .own_roles = {{"time", column ? column->name : NULL}}};
    MW_TRY(mw_read_frame(run, data, &rules, &frame));
    *series = (mw_force_series){frame.n_rows, .unit = ""};
    MW_TRY(read_channels(run, &frame, series));
    double *time;
    if (column) {
        MW_TRY(read_times(run, data, column, &time));
    } else {
        const mw_selection *selection = mw_selection_of(run, data);
        MW_NEW_UNSET(run, time, frame.n_rows);
        for (size_t i = 0; i < frame.n_rows; i++)
            time[i] = (selection ? selection->rows[i] : (double)i) / options->rate;
        MW_TRY(mw_add_procedure(run, "The samples were taken to come at %g Hz.", options->rate));
    }
    series->time = time;
    return MW_OK;
}
