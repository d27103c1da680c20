/* Counts from columns of categories: two are crossed, and more become indicators. */
#include "core/long_form.h"
#include "core/result.h"
#include "core/totals.h"
#include "methods/scaling/correspondence/forms.h"

#include <math.h>
#include <string.h>

/* With more values, a column that nobody named is a measurement, or else free text. */
enum { MOST_NUMERIC_CODES = 12, MOST_WORDS_BY_CHANCE = 50 };

typedef struct answers {
    const mw_data *data;
    size_t n_variables, n_active; /* the supplementary ones come last */
    const char **names;
    mw_factor *factors;
    double *weights; /* NULL for 1 each */
    mw_labels labels;
} answers;

static mw_status make_room(mw_run *run, answers *cases)
{
    MW_NEW(run, cases->names, cases->data->table.n_columns);
    MW_NEW(run, cases->factors, cases->data->table.n_columns);
    return MW_OK;
}

static mw_status add_variable(mw_run *run, const mw_column *column, answers *cases)
{
    cases->names[cases->n_variables] = column->name;
    return mw_column_as_factor(run, cases->data, column, &cases->factors[cases->n_variables++]);
}

static mw_status read_frequencies(mw_run *run, const mw_column *column, answers *cases,
                                  mw_counts *counts)
{
    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, cases->data, column, &numeric));
    MW_TRY(mw_check_count_column(run, cases->data, &numeric, &counts->are_frequencies));
    MW_NEW_UNSET(run, cases->weights, cases->data->table.n_rows);
    for (size_t i = 0; i < cases->data->table.n_rows; i++)
        cases->weights[i] = fmax(mw_number_at(&numeric, i), 0);
    return MW_OK;
}

static mw_status refuse_doubtful_counts(mw_run *run, const mw_data *data, mw_column_list modes,
                                        const mw_column *value)
{
    bool are_cells = run->common->value || mw_names_frequencies(value->name);
    if (!are_cells)
        MW_TRY(mw_identify_rows(run, data, modes, &are_cells));
    if (are_cells)
        return MW_OK;
    return mw_fail(
        run, MW_BAD_DATA,
        "%s repeats combinations of its modes, so \"%.100s\" may not hold counts. Sum it "
        "with --value '%.100s', or count the rows with --columns in place of --modes",
        mw_source_name(data), value->name, value->name);
}

static mw_status read_long(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                           answers *cases, mw_counts *counts)
{
    mw_column_list modes;
    const mw_column *value;
    cases->data = data;
    MW_TRY(make_room(run, cases));
    MW_TRY(mw_cast_long_roles(run, data, &(mw_tensor_rules){.min_modes = 2, .ticks = true}, &modes,
                              &value));
    for (size_t j = 0; j < modes.count; j++)
        MW_TRY(add_variable(run, modes.column[j], cases));
    cases->n_active = modes.count;
    if (modes.count > 2 || rules->is_multiple)
        MW_TRY(mw_join_labels(run, data, modes, &cases->labels));
    if (!value)
        return MW_OK;
    MW_TRY(refuse_doubtful_counts(run, data, modes, value));
    MW_TRY(read_frequencies(run, value, cases, counts));
    for (size_t v = 0; v < modes.count; v++)
        MW_TRY(
            mw_refuse_total_level(run, data, cases->names[v], &cases->factors[v], cases->weights));
    return MW_OK;
}

static mw_status take_variables(mw_run *run, const mw_frame *frame, answers *cases)
{
    const char **left_out, *list;
    size_t n_left_out = 0;
    MW_NEW(run, left_out, frame->n_variables);
    for (size_t j = 0; j < frame->n_variables; j++) {
        const mw_column *column = &frame->variables[j];
        MW_TRY(add_variable(run, column, cases));
        cases->names[cases->n_variables - 1] = frame->variable_names.text[j];
        const size_t most =
            column->numbers ? MOST_NUMERIC_CODES : MW_MAX(MOST_WORDS_BY_CHANCE, frame->n_rows / 2);
        if (!run->common->columns && !run->fitted && frame->n_variables > 2 &&
            cases->factors[cases->n_variables - 1].levels.count > most)
            left_out[n_left_out++] = cases->names[--cases->n_variables];
    }
    cases->n_active = cases->n_variables;
    if (n_left_out == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){n_left_out, left_out}, 8, &list));
    return mw_warn(run,
                   "Left out for having too many different values to be categories: %s. To "
                   "include such a column, group its values or name it in --columns; "
                   "if it holds counts, name it in --value.",
                   list);
}

/* Sampling weights are scaled to a mean of 1. */
static mw_status take_weights(mw_run *run, const mw_frame *frame, answers *cases, mw_counts *counts)
{
    const mw_column *column;
    MW_TRY(mw_find_column(run, frame->data, "weights", run->common->weights, &column));
    if (mw_names_frequencies(column->name))
        return read_frequencies(run, column, cases, counts);
    const double n = (double)frame->n_rows;
    double mean = 0;
    MW_NEW_UNSET(run, cases->weights, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++)
        mean += frame->weights[i] / n;
    for (size_t i = 0; i < frame->n_rows; i++)
        cases->weights[i] = frame->weights[i] / mean;
    counts->are_frequencies = false;
    counts->effective_size = n * n / mw_dot(cases->weights, cases->weights, frame->n_rows);
    return mw_add_procedure(run, "Cases were weighted by %s, as sampling weights.", column->name);
}

/* When predicting, new cells have their counts in the column that the fit's had. */
static mw_status take_fitted_counts(mw_run *run, answers *cases, mw_counts *counts)
{
    mw_labels role = mw_result_role(run->fitted, "value");
    const mw_column *column = NULL;
    if (role.count == 0)
        role = mw_result_role(run->fitted, "weights");
    if (role.count > 0)
        MW_TRY(mw_look_up_column(run, cases->data, role.text[0], &column));
    return column ? read_frequencies(run, column, cases, counts) : MW_OK;
}

static mw_status read_raw(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                          answers *cases, mw_counts *counts)
{
    const mw_own_role extra = {"supplementary-columns", rules->supplementary[MW_COLUMNS]};
    const mw_frame_rules frame_rules = {.text_variables = true,
                                        .keeps_missing = true,
                                        .own_roles = {extra},
                                        .expected = rules->expected};
    mw_frame frame;
    mw_column_list supplementary;
    MW_TRY(mw_read_frame(run, data, &frame_rules, &frame));
    *cases = (answers){.data = frame.data, .labels = frame.labels};
    counts->annotations = frame.annotations;
    MW_TRY(make_room(run, cases));
    MW_TRY(take_variables(run, &frame, cases));
    MW_TRY(mw_find_columns(run, frame.data, extra.option, extra.list, &supplementary));
    for (size_t j = 0; j < supplementary.count; j++)
        MW_TRY(add_variable(run, supplementary.column[j], cases));
    if (run->fitted)
        return rules->form == MW_CROSSED_VARIABLES ? take_fitted_counts(run, cases, counts) : MW_OK;
    return frame.weights ? take_weights(run, &frame, cases, counts) : MW_OK;
}

/* Adds up the cells that a row holds more than once, in place. */
static mw_status merge_repeats(mw_run *run, int64_t *start, int32_t *column, double *values,
                               mw_stored shape)
{
    int64_t *one_past_place, end = 0;
    MW_NEW(run, one_past_place, shape.n_columns);
    for (size_t i = 0; i < shape.n_rows; i++) {
        const int64_t first = start[i];
        start[i] = end;
        for (int64_t at = first; at < start[i + 1]; at++) {
            if (one_past_place[column[at]] > start[i]) {
                values[one_past_place[column[at]] - 1] += values[at];
                continue;
            }
            values[end] = values[at];
            column[end] = column[at];
            one_past_place[column[at]] = ++end;
        }
    }
    start[shape.n_rows] = end;
    return MW_OK;
}

static mw_status cross(mw_run *run, const answers *cases, mw_counts *counts)
{
    const mw_factor rows = cases->factors[MW_ROWS], columns = cases->factors[MW_COLUMNS];
    const size_t n_cases = cases->data->table.n_rows;
    int64_t *start; /* start[i + 1] moves from the first of row i's places to its end */
    int32_t *column;
    double *values;
    MW_NEW(run, start, rows.levels.count + 2);
    MW_NEW_UNSET(run, column, n_cases);
    MW_NEW_UNSET(run, values, n_cases);
    for (size_t i = 0; i < n_cases; i++)
        if (rows.codes[i] != MW_MISSING_CODE && columns.codes[i] != MW_MISSING_CODE)
            start[rows.codes[i] + 2]++;
    for (size_t row = 0; row < rows.levels.count; row++)
        start[row + 2] += start[row + 1];
    const size_t n_lost = n_cases - (size_t)start[rows.levels.count + 1];
    for (size_t i = 0; i < n_cases; i++)
        if (rows.codes[i] != MW_MISSING_CODE && columns.codes[i] != MW_MISSING_CODE) {
            const int64_t at = start[rows.codes[i] + 1]++;
            column[at] = columns.codes[i];
            values[at] = cases->weights ? cases->weights[i] : 1;
        }
    counts->form = MW_CROSSED_VARIABLES;
    counts->cells = (mw_stored){rows.levels.count, columns.levels.count, values, start, column};
    counts->labels[MW_ROWS] = rows.levels;
    counts->labels[MW_COLUMNS] = columns.levels;
    counts->annotations = (mw_column_list){0};
    counts->effective_size *= 1 - (double)n_lost / (double)n_cases;
    MW_TRY(merge_repeats(run, start, column, values, counts->cells));
    if (n_lost > 0)
        MW_TRY(mw_warn(run, "Left out for an empty category: %zu row%s of the input.", n_lost,
                       mw_plural(n_lost)));
    return mw_add_procedure(run,
                            "%s was cross-tabulated with %s; a combination that never occurs "
                            "counts as 0.",
                            cases->names[MW_ROWS], cases->names[MW_COLUMNS]);
}

static size_t count_categories(const mw_factor *factor)
{
    return factor->levels.count + (factor->n_missing > 0);
}

/* Gives variable v the columns from `first` on: its categories in sorted order, and then the
 * missing answers. */
static mw_status code_variable(mw_run *run, const answers *cases, size_t v, size_t first,
                               int32_t *column, const char **labels)
{
    const mw_factor *factor = &cases->factors[v];
    const size_t n_levels = factor->levels.count;
    int32_t *order, *place;
    MW_TRY(mw_sort_labels(run, factor->levels, &order));
    MW_NEW_UNSET(run, place, n_levels);
    for (size_t k = 0; k < n_levels; k++)
        place[order[k]] = (int32_t)(first + k);
    for (size_t k = 0; k < count_categories(factor); k++)
        MW_TRY(mw_format(run, &labels[first + k], "%s:%s", cases->names[v],
                         k < n_levels ? factor->levels.text[order[k]] : "(missing)"));
    for (size_t i = 0; i < cases->data->table.n_rows; i++)
        column[i * cases->n_variables + v] = factor->codes[i] == MW_MISSING_CODE
                                                 ? (int32_t)(first + n_levels)
                                                 : place[factor->codes[i]];
    return MW_OK;
}

static mw_status indicate(mw_run *run, const answers *cases, mw_counts *counts)
{
    const size_t n_cases = cases->data->table.n_rows, width = cases->n_variables;
    size_t n_columns = 0, n_missing = 0;
    for (size_t v = 0; v < width; v++) {
        n_columns += count_categories(&cases->factors[v]);
        n_missing += cases->factors[v].n_missing;
    }
    int64_t *start;
    int32_t *column, *variable_of;
    double *values;
    const char **labels;
    MW_NEW(run, start, n_cases + 1);
    MW_NEW_UNSET(run, column, mw_times(n_cases, width));
    MW_NEW_UNSET(run, values, n_cases * width);
    MW_NEW(run, labels, n_columns);
    MW_NEW(run, variable_of, n_columns);
    MW_NEW(run, counts->is_supplementary[MW_COLUMNS], n_columns);
    for (size_t v = 0, j = 0; v < width; v++) {
        MW_TRY(code_variable(run, cases, v, j, column, labels));
        for (const size_t end = j + count_categories(&cases->factors[v]); j < end; j++) {
            variable_of[j] = (int32_t)v;
            counts->is_supplementary[MW_COLUMNS][j] = v >= cases->n_active;
        }
    }
    for (size_t i = 0; i < n_cases; i++) {
        start[i + 1] = (int64_t)((i + 1) * width);
        for (size_t v = 0; v < width; v++)
            values[i * width + v] = cases->weights ? cases->weights[i] : 1;
    }
    counts->form = MW_INDICATORS;
    counts->cells = (mw_stored){n_cases, n_columns, values, start, column};
    counts->labels[MW_ROWS] = cases->labels;
    counts->labels[MW_COLUMNS] = (mw_labels){n_columns, labels};
    counts->variable_of = variable_of;
    return n_missing == 0 ? MW_OK
                          : mw_add_procedure(run,
                                             "Missing answers (%zu) formed a category of their "
                                             "own in each variable.",
                                             n_missing);
}

/* In long form, supplementary variables are among the modes. */
static mw_status set_modes_aside(mw_run *run, const char *list, answers *cases)
{
    mw_column_list extra;
    MW_TRY(mw_find_columns(run, cases->data, "supplementary-columns", list, &extra));
    for (size_t j = 0; j < extra.count; j++) {
        size_t v = 0;
        while (v < cases->n_active && cases->names[v] != extra.column[j]->name)
            v++;
        if (v < cases->n_active) {
            const size_t n_after = --cases->n_variables - v;
            memmove(cases->names + v, cases->names + v + 1, n_after * sizeof *cases->names);
            memmove(cases->factors + v, cases->factors + v + 1, n_after * sizeof *cases->factors);
            cases->n_active--;
        }
        MW_TRY(add_variable(run, extra.column[j], cases));
    }
    return MW_OK;
}

mw_status mw_read_categories(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                             mw_count_layout layout, mw_counts *counts)
{
    answers cases = {0};
    MW_TRY((layout == MW_LONG_COUNTS ? read_long : read_raw)(run, data, rules, &cases, counts));
    const bool are_crossed = rules->expected ? rules->form == MW_CROSSED_VARIABLES
                                             : cases.n_variables == 2 && !rules->is_multiple;
    if (layout == MW_LONG_COUNTS && !are_crossed)
        MW_TRY(set_modes_aside(run, rules->supplementary[MW_COLUMNS], &cases));
    if (cases.n_active < 2)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s has %zu column%s of categories to analyse, and two are needed. Name them "
            "with --columns, or give a table of counts",
            counts->source, cases.n_active, mw_plural(cases.n_active));
    counts->variables = (mw_labels){cases.n_variables, cases.names};
    return (are_crossed ? cross : indicate)(run, &cases, counts);
}
