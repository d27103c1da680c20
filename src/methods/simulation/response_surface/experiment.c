#include "methods/simulation/response_surface/experiment.h"

#include "core/column_lists.h"
#include "core/dictionary.h"
#include "core/parallel.h"
#include "core/result.h"
#include "numeric/order.h"

#include <math.h>
#include <string.h>

/* Sums of fourth powers must neither overflow nor vanish. */
static const double LARGEST = 1e50, SMALLEST = 1e-50;

/* The columns that are read: the variables, and then the responses. */
typedef struct sources {
    size_t n_variables, count;
    mw_column *numeric;
    const mw_column **column;
} sources;

double mw_unlog(bool is_logged, double value)
{
    return is_logged ? exp(value) : value;
}

static mw_status find_responses_of(mw_run *run, const mw_data *data, mw_column_list targets,
                                   const char *option, const char *list, mw_column_list *columns)
{
    MW_TRY(mw_find_columns(run, data, option, list, columns));
    for (size_t j = 0; j < columns->count; j++)
        if (!mw_lists_column(targets, columns->column[j]))
            return mw_fail(run, MW_BAD_USAGE, "--%s: \"%.100s\" is no response. Add it to --target",
                           option, columns->column[j]->name);
    return MW_OK;
}

static mw_status describe_responses(mw_run *run, const mw_response_surface_options *options,
                                    mw_column_list targets, mw_experiment *experiment)
{
    const mw_data *data = experiment->frame.data;
    mw_column_list logged, maximised;
    MW_TRY(find_responses_of(run, data, targets, "log", options->log, &logged));
    MW_TRY(find_responses_of(run, data, targets, "maximise", options->maximise, &maximised));
    experiment->n_responses = targets.count;
    MW_NEW(run, experiment->responses, targets.count);
    for (size_t r = 0; r < targets.count; r++) {
        const mw_column *column = targets.column[r];
        experiment->responses[r] = (mw_response){column->name, mw_lists_column(logged, column),
                                                 mw_lists_column(maximised, column)};
        MW_NEW_UNSET(run, experiment->responses[r].values, data->table.n_rows);
    }
    return MW_OK;
}

static mw_status find_sources(mw_run *run, const mw_response_surface_options *options,
                              mw_experiment *experiment, sources *found)
{
    const mw_frame *frame = &experiment->frame;
    mw_column_list factors, covariates, targets;
    MW_TRY(mw_find_fitted_columns(run, frame->data, frame->variable_names, &factors));
    MW_TRY(mw_find_columns(run, frame->data, "covariates", options->covariates, &covariates));
    MW_TRY(mw_find_columns(run, frame->data, "target", options->targets, &targets));
    if (targets.count == 0)
        return mw_fail(run, MW_BAD_USAGE, "--target names no column. Name the responses");
    MW_TRY(describe_responses(run, options, targets, experiment));
    *found = (sources){.n_variables = factors.count + covariates.count};
    MW_NEW(run, found->numeric, found->n_variables + targets.count);
    MW_NEW(run, found->column, found->n_variables + targets.count);
    const mw_column_list lists[] = {factors, covariates, targets};
    for (const mw_column_list *list = lists; list < lists + MW_COUNT(lists); list++)
        for (size_t j = 0; j < list->count; j++, found->count++) {
            mw_column parsed;
            const mw_column *column = found->column[found->count] = list->column[j];
            if (mw_lists_column((mw_column_list){found->count, found->column}, column))
                return mw_fail(run, MW_BAD_USAGE,
                               "\"%.100s\" cannot be both a response and a covariate. Choose one",
                               column->name);
            MW_TRY(mw_parse_column(run, frame->data, column, true, &parsed));
            MW_TRY(mw_column_as_numbers(run, frame->data, &parsed, &found->numeric[found->count]));
        }
    experiment->n_factors = factors.count;
    MW_NEW(run, experiment->levels, found->n_variables);
    for (size_t j = 0; j < found->n_variables; j++)
        experiment->levels[j] =
            experiment->table.levels[found->column[j] - experiment->table.columns];
    return mw_name_columns(run, (mw_column_list){found->n_variables, found->column},
                           &experiment->variables);
}

/* Fills the next run's place from a row, and says whether it is usable. */
static mw_status read_run(mw_run *run, const sources *from, size_t row, mw_experiment *experiment,
                          bool *is_usable)
{
    const size_t place = experiment->labels.count;
    double *point = mw_row(experiment->points, place);
    bool has_settings = true, has_response = false;
    point[0] = 1;
    for (size_t j = 0; j < from->count; j++) {
        const double value = mw_number_at(&from->numeric[j], row) + 0.0; /* -0 becomes 0 */
        if (fabs(value) > LARGEST)
            return mw_fail_at_cell(run, experiment->frame.data, from->column[j], row,
                                   "is beyond the limit of 1e50. Use larger units");
        if (j < from->n_variables) {
            point[1 + j] = value;
            has_settings &= !isnan(value);
            continue;
        }
        const mw_response *response = &experiment->responses[j - from->n_variables];
        if (response->is_logged && value <= 0)
            return mw_fail_at_cell(run, experiment->frame.data, from->column[j], row,
                                   "has no logarithm. Take the column out of --log");
        response->values[place] = response->is_logged ? log(value) : value;
        has_response |= !isnan(value);
    }
    *is_usable = has_settings && has_response;
    return MW_OK;
}

static mw_status read_runs(mw_run *run, const sources *from, mw_experiment *experiment)
{
    const mw_frame *frame = &experiment->frame;
    const char **labels;
    int32_t *group_of_run = NULL;
    MW_NEW_UNSET(run, labels, frame->n_rows);
    MW_TRY(mw_scratch_matrix(run, frame->n_rows, 1 + from->n_variables, &experiment->points));
    if (frame->group) {
        MW_TRY(mw_column_as_factor(run, frame->data, frame->group, &experiment->groups));
        MW_NEW_UNSET(run, group_of_run, frame->n_rows);
    }
    size_t *n_runs = &experiment->labels.count;
    for (size_t row = 0; row < frame->n_rows; row++) {
        bool is_usable;
        MW_TRY(read_run(run, from, row, experiment, &is_usable));
        if (group_of_run)
            is_usable &= (group_of_run[*n_runs] = experiment->groups.codes[row]) != MW_MISSING_CODE;
        labels[*n_runs] = frame->labels.text[row];
        *n_runs += is_usable;
    }
    experiment->labels.text = labels;
    experiment->groups.codes = group_of_run;
    experiment->points.n_rows = *n_runs;
    if (*n_runs == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has no row with a response and all of its settings. Fill them in",
                       mw_source_name(frame->data));
    const size_t n_left_out = frame->n_rows - *n_runs;
    return n_left_out == 0 ? MW_OK
                           : mw_warn(run, "%zu row%s left out for an empty cell.", n_left_out,
                                     n_left_out == 1 ? " was" : "s were");
}

static mw_status measure_variables(mw_run *run, mw_experiment *experiment)
{
    const mw_matrix points = experiment->points;
    MW_NEW(run, experiment->low, points.n_columns);
    MW_NEW(run, experiment->high, points.n_columns);
    MW_NEW(run, experiment->mean, points.n_columns);
    for (size_t i = 0; i < points.n_rows; i++)
        for (size_t j = 0; j < points.n_columns; j++) {
            const double value = mw_row(points, i)[j];
            experiment->low[j] = i == 0 ? value : MW_MIN(experiment->low[j], value);
            experiment->high[j] = i == 0 ? value : MW_MAX(experiment->high[j], value);
            experiment->mean[j] += value;
        }
    for (size_t j = 0; j < points.n_columns; j++) {
        const double range = experiment->high[j] - experiment->low[j];
        experiment->mean[j] /= (double)points.n_rows;
        if (j > 0 && mw_has_levels(experiment->levels[j - 1]))
            experiment->mean[j] = experiment->mean[j] > 0.5;
        if (range > 0 && range < SMALLEST)
            return mw_fail(
                run, MW_BAD_DATA, "%s: \"%.100s\" varies by less than 1e-50. Use smaller units",
                mw_source_name(experiment->frame.data), experiment->variables.text[j - 1]);
    }
    return MW_OK;
}

/* A stable sort by each text factor in turn. */
static mw_status order_by_levels(mw_run *run, const mw_experiment *experiment, mw_keyed **order)
{
    const size_t n_runs = experiment->labels.count;
    MW_NEW_UNSET(run, *order, 2 * n_runs);
    for (size_t i = 0; i < n_runs; i++)
        (*order)[i].index = i;
    for (size_t j = 0; j < experiment->n_factors; j++) {
        if (!mw_has_levels(experiment->levels[j]))
            continue;
        for (mw_keyed *item = *order; item < *order + n_runs; item++)
            item->key = mw_row(experiment->points, item->index)[1 + j];
        mw_sort_keyed(*order, n_runs, *order + n_runs);
    }
    return MW_OK;
}

static mw_status find_distinct_settings(mw_run *run, mw_experiment *experiment)
{
    const size_t size = experiment->n_factors * sizeof(double), n_runs = experiment->labels.count;
    mw_dictionary seen = {0};
    MW_NEW_UNSET(run, experiment->setting, n_runs);
    mw_keyed *order;
    MW_TRY(order_by_levels(run, experiment, &order));
    for (const mw_keyed *item = order; item < order + n_runs; item++)
        MW_TRY(mw_dictionary_add(run, &seen,
                                 (const char *)(mw_row(experiment->points, item->index) + 1), size,
                                 &experiment->setting[item->index]));
    MW_TRY(mw_scratch_matrix(run, seen.count, experiment->n_factors, &experiment->settings));
    for (size_t s = 0; s < seen.count; s++)
        memcpy(mw_row(experiment->settings, s), seen.text[s], size);
    return MW_OK;
}

typedef struct census {
    const mw_data *data;
    const mw_column *const *columns;
    size_t *n_values;
} census;

static mw_status count_in_column(mw_run *run, void *argument, size_t j, size_t end)
{
    (void)end;
    const census *job = argument;
    const mw_column *column = job->columns[j];
    const size_t n_rows = job->data->table.n_rows;
    if (column->codes) {
        mw_factor values;
        MW_TRY(mw_column_as_factor(run, job->data, column, &values));
        job->n_values[j] = values.levels.count;
        return MW_OK;
    }
    mw_keyed *sorted;
    size_t count = 0;
    MW_NEW_UNSET(run, sorted, 2 * n_rows);
    for (size_t i = 0; i < n_rows; i++) {
        sorted[count] = (mw_keyed){mw_number_at(column, i)};
        count += !isnan(sorted[count].key);
    }
    mw_sort_keyed(sorted, count, sorted + n_rows);
    for (size_t i = 0; i < count; i++)
        job->n_values[j] += i == 0 || sorted[i].key != sorted[i - 1].key;
    return MW_OK;
}

static mw_status count_values(mw_run *run, const mw_data *data, mw_column_list columns,
                              size_t **n_values)
{
    MW_NEW(run, *n_values, columns.count);
    return mw_parallel_for(run, columns.count, 1, count_in_column,
                           &(census){data, columns.column, *n_values});
}

static bool looks_measured(size_t n_values, size_t n_rows)
{
    return n_values > MW_MAX(7, n_rows / 2);
}

/* Reads the frame without recording its roles in the result. */
static mw_status preview_frame(mw_run *run, const mw_data *data, mw_frame_rules rules,
                               mw_frame *frame)
{
    struct mw_draft *draft = run->draft;
    rules.no_labels = true;
    run->draft = NULL;
    const mw_status status = mw_read_frame(run, data, &rules, frame);
    run->draft = draft;
    return status;
}

/* Where all that was set stands before the first response, the columns after it are responses too,
 * and `factors` names the others. Otherwise it stays empty. */
static mw_status look_for_later_responses(mw_run *run, const mw_data *data, mw_frame_rules rules,
                                          const char *targets, mw_labels *factors)
{
    mw_frame frame;
    mw_column_list variables, responses;
    MW_TRY(preview_frame(run, data, rules, &frame));
    MW_TRY(mw_find_fitted_columns(run, frame.data, frame.variable_names, &variables));
    MW_TRY(mw_find_columns(run, frame.data, "target", targets, &responses));
    const mw_column *first = variables.column[variables.count - 1];
    for (size_t r = 0; r < responses.count; r++)
        first = MW_MIN(first, responses.column[r]);
    if (first == variables.column[variables.count - 1])
        return MW_OK;
    size_t n_before = 0, *n_values;
    MW_TRY(count_values(run, frame.data, variables, &n_values));
    for (size_t j = 0; j < variables.count; j++) {
        if (looks_measured(n_values[j], frame.n_rows) != (variables.column[j] > first))
            return MW_OK;
        n_before += variables.column[j] < first;
    }
    *factors = (mw_labels){n_before, frame.variable_names.text};
    return MW_OK;
}

/* A further response, taken for a factor, would explain the target and hide the real factors. */
static mw_status refuse_measured_factor(mw_run *run, const mw_experiment *experiment,
                                        const sources *from)
{
    const size_t n_rows = experiment->frame.n_rows;
    const mw_column *measured = NULL, *set = NULL;
    size_t *n_values;
    MW_TRY(count_values(run, experiment->frame.data,
                        (mw_column_list){experiment->n_factors, from->column}, &n_values));
    for (size_t j = 0; j < experiment->n_factors; j++) {
        if (looks_measured(n_values[j], n_rows))
            measured = from->column[j];
        else if (n_values[j] > 1 && !mw_has_levels(experiment->levels[j]))
            set = from->column[j];
    }
    if (measured && set)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: \"%.100s\" differs in most runs, unlike the factor \"%.100s\", so it "
                       "looks measured and not set. Name the factors with --columns, or give it "
                       "to --target, --covariates or --drop",
                       mw_source_name(experiment->frame.data), measured->name, set->name);
    return MW_OK;
}

mw_status mw_read_experiment(mw_run *run, const mw_data *data,
                             const mw_response_surface_options *options, mw_experiment *experiment)
{
    mw_frame_rules rules = {
        .binary_words = true,
        .own_roles = {{"target", options->targets}, {"covariates", options->covariates}}};
    sources from;
    *experiment = (mw_experiment){0};
    MW_TRY(mw_code_two_levels(run, data, options->targets, &experiment->table));
    data = &experiment->table.data;
    mw_labels factors = {0};
    if (!run->common->columns)
        MW_TRY(look_for_later_responses(run, data, rules, options->targets, &factors));
    rules.expected = factors.count > 0 ? &factors : NULL;
    MW_TRY(mw_read_frame(run, data, &rules, &experiment->frame));
    MW_TRY(find_sources(run, options, experiment, &from));
    if (!run->common->columns) {
        MW_TRY(refuse_measured_factor(run, experiment, &from));
        MW_TRY(mw_warn_of_many_levels(run, &experiment->frame));
    }
    MW_TRY(read_runs(run, &from, experiment));
    MW_TRY(measure_variables(run, experiment));
    return find_distinct_settings(run, experiment);
}
