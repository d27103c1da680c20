#include "core/frame.h"

#include "core/checklist.h"
#include "core/job.h"
#include "core/parallel.h"
#include "core/result.h"
#include "core/roles.h"
#include "core/totals.h"
#include "core/where.h"

#include <math.h>
#include <string.h>

/* A table whose columns are being given their roles. */
typedef struct casting {
    const mw_data *data;
    const mw_frame_rules *rules;
    bool was_table;    /* the columns of a matrix are all variables, whatever they look like */
    bool binary_words; /* as the rules say, or because there is nothing else to analyse */
    bool *has_role;    /* for each column */
} casting;

static bool *role_flag(const casting *cast, const mw_column *column)
{
    return &cast->has_role[column - cast->data->table.columns];
}

static mw_status assign(mw_run *run, const casting *cast, const char *role, mw_column_list columns)
{
    for (size_t j = 0; j < columns.count; j++)
        *role_flag(cast, columns.column[j]) = true;
    mw_labels names;
    MW_TRY(mw_name_columns(run, columns, &names));
    return mw_record_role(run, role, names);
}

/* The column that the option names or, when predicting, that had the role in the fit. */
static mw_status assign_named(mw_run *run, const casting *cast, const char *role, const char *name,
                              const mw_column **column)
{
    const mw_labels fitted = run->fitted ? mw_result_role(run->fitted, role) : (mw_labels){0};
    if (name)
        MW_TRY(mw_find_column(run, cast->data, role, name, column));
    else if (fitted.count == 1)
        MW_TRY(mw_look_up_column(run, cast->data, fitted.text[0], column));
    return *column ? assign(run, cast, role, (mw_column_list){1, column}) : MW_OK;
}

static mw_status assign_listed(mw_run *run, const casting *cast, const char *option,
                               const char *role, const char *list)
{
    mw_column_list columns;
    MW_TRY(mw_find_columns(run, cast->data, option, list, &columns));
    return assign(run, cast, role, columns);
}

static mw_status read_weights(mw_run *run, const casting *cast, const double **weights)
{
    const mw_column *column = NULL;
    mw_column numeric;
    double *copy, sum = 0.0;
    MW_TRY(assign_named(run, cast, "weights", run->common->weights, &column));
    MW_TRY(mw_column_as_numbers(run, cast->data, column, &numeric));
    MW_NEW_UNSET(run, copy, cast->data->table.n_rows);
    for (size_t i = 0; i < cast->data->table.n_rows; i++) {
        sum += copy[i] = mw_number_at(&numeric, i);
        if (!(copy[i] >= 0.0))
            return mw_fail_at_cell(run, cast->data, column, i,
                                   "cannot be a weight. Give every row a weight of 0 or more");
    }
    if (sum == 0.0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: all weights in \"%.100s\" are zero. Leave out --weights",
                       mw_source_name(cast->data), column->name);
    *weights = copy;
    return MW_OK;
}

static mw_status assign_options(mw_run *run, const casting *cast, mw_frame *frame)
{
    const mw_common_options *common = run->common;
    MW_TRY(assign_named(run, cast, "id", common->id, &frame->id));
    MW_TRY(assign_named(run, cast, "group", common->group, &frame->group));
    MW_TRY(assign_named(run, cast, "target", common->target, &frame->target));
    if (common->weights)
        MW_TRY(read_weights(run, cast, &frame->weights));
    for (size_t i = 0; i < MW_COUNT(cast->rules->own_roles); i++) {
        const mw_own_role *role = &cast->rules->own_roles[i];
        MW_TRY(assign_listed(run, cast, role->option, role->option, role->list));
    }
    return assign_listed(run, cast, "drop", "dropped", common->drop);
}

/* The variables of the fitted model or of --columns; none if neither names any. */
static mw_status find_named_variables(mw_run *run, const casting *cast, mw_column_list *variables)
{
    if (cast->rules->expected)
        return mw_find_fitted_columns(run, cast->data, *cast->rules->expected, variables);
    MW_TRY(mw_find_columns(run, cast->data, "columns", run->common->columns, variables));
    size_t n_kept = 0;
    for (size_t j = 0; j < variables->count; j++)
        if (!*role_flag(cast, variables->column[j]))
            variables->column[n_kept++] = variables->column[j];
    variables->count = n_kept;
    return MW_OK;
}

static mw_status try_as_id(mw_run *run, const casting *cast, size_t position, const mw_column **id)
{
    const mw_table *table = &cast->data->table;
    bool holds_labels = false;
    if (position < table->n_columns && !cast->has_role[position])
        MW_TRY(mw_holds_row_labels(run, cast->data, &table->columns[position],
                                   cast->rules->text_variables, cast->binary_words, &holds_labels));
    if (holds_labels)
        *id = &table->columns[position];
    return MW_OK;
}

/* A mere count of the rows yields to labels that follow it. */
static mw_status find_id(mw_run *run, const casting *cast, const mw_column **id)
{
    const mw_table *table = &cast->data->table;
    const bool has_counter =
        !cast->has_role[0] && mw_is_row_counter(run, cast->data, table->columns);
    if (!*id && !cast->rules->no_automatic_id && table->row_names.count == 0) {
        MW_TRY(try_as_id(run, cast, 0, id));
        if (has_counter)
            MW_TRY(try_as_id(run, cast, 1, id));
        if (*id)
            MW_TRY(assign(run, cast, "id", (mw_column_list){1, id}));
    }
    cast->has_role[0] |= has_counter;
    return MW_OK;
}

static bool is_blank(const mw_data *data, const mw_column *column)
{
    for (size_t i = 0; i < data->table.n_rows; i++)
        if (column->numbers ? !isnan(mw_number_at(column, i)) : column->codes[i] != MW_MISSING_CODE)
            return false;
    return true;
}

static mw_status can_be_variable(mw_run *run, const casting *cast, const mw_column *column,
                                 bool *can_be)
{
    bool is_id = false;
    if (cast->was_table && !cast->rules->no_automatic_id)
        MW_TRY(mw_is_numeric_id(run, cast->data, column, &is_id));
    *can_be = !is_id;
    if (is_id || cast->rules->text_variables)
        return MW_OK;
    return mw_holds_values(run, cast->data, column, cast->binary_words, can_be);
}

/* A checklist is numbers to any method, if the table has no others. */
static mw_status admit_checklist(mw_run *run, casting *cast)
{
    const mw_table *table = &cast->data->table;
    if (cast->binary_words || cast->rules->text_variables || cast->rules->no_variables_needed)
        return MW_OK;
    bool has_numbers = false;
    for (size_t j = 0; j < table->n_columns && !has_numbers; j++) {
        const mw_column *id = NULL;
        if (j == 0 && cast->was_table)
            MW_TRY(try_as_id(run, cast, 0, &id));
        if (!id && !cast->has_role[j] && !is_blank(cast->data, &table->columns[j]))
            MW_TRY(can_be_variable(run, cast, &table->columns[j], &has_numbers));
    }
    cast->binary_words = !has_numbers;
    return MW_OK;
}

/* Deals the columns without a role to `variables`, unless that is NULL, and to the frame's lists.
 */
static mw_status deal_the_rest(mw_run *run, const casting *cast, mw_column_list *variables,
                               mw_frame *frame)
{
    const mw_table *table = &cast->data->table;
    mw_column_list left_out = {0};
    MW_NEW(run, frame->annotations.column, table->n_columns);
    MW_NEW(run, frame->unused.column, table->n_columns);
    MW_NEW(run, left_out.column, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++) {
        const mw_column *column = &table->columns[j];
        if (cast->has_role[j])
            continue;
        MW_TRY(mw_refuse_unclaimed_weight(run, cast->data, column));
        bool is_variable = false;
        if (variables)
            MW_TRY(can_be_variable(run, cast, column, &is_variable));
        mw_column_list *list = is_variable       ? variables
                               : column->numbers ? &left_out
                                                 : &frame->annotations;
        list->column[list->count++] = column;
        if (!is_variable)
            frame->unused.column[frame->unused.count++] = column;
    }
    if (variables)
        MW_TRY(assign(run, cast, "variables", *variables));
    MW_TRY(assign(run, cast, "annotations", frame->annotations));
    return assign(run, cast, "unused", left_out);
}

static mw_status cast_roles(mw_run *run, casting *cast, mw_column_list *variables, mw_frame *frame)
{
    const bool are_named = cast->rules->expected || run->common->columns;
    MW_TRY(assign_options(run, cast, frame));
    MW_TRY(find_named_variables(run, cast, variables));
    MW_TRY(assign(run, cast, "variables", *variables));
    if (!are_named)
        MW_TRY(admit_checklist(run, cast));
    if (cast->was_table)
        MW_TRY(find_id(run, cast, &frame->id));
    if (!are_named)
        MW_NEW(run, variables->column, cast->data->table.n_columns);
    MW_TRY(deal_the_rest(run, cast, are_named ? NULL : variables, frame));
    if (variables->count == 0 && !cast->rules->no_variables_needed)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has no %scolumn left to analyse. Name the variables with --columns; "
                       "`manyway inspect` shows how a file was read",
                       mw_source_name(cast->data), cast->rules->text_variables ? "" : "numeric ");
    return MW_OK;
}

static mw_status label_rows(mw_run *run, mw_frame *frame)
{
    const mw_selection *selection = mw_selection_of(run, frame->data);
    frame->labels = frame->data->table.row_names;
    if (!frame->id && frame->labels.count > 0)
        return MW_OK;
    mw_factor ids = {0};
    mw_labels numbers = {0};
    if (frame->id)
        MW_TRY(mw_column_as_factor(run, frame->data, frame->id, &ids));
    if (!frame->id || ids.n_missing > 0)
        MW_TRY(mw_numbered_labels(
            run, "", selection ? selection->whole->table.n_rows : frame->n_rows, &numbers));
    const char **text;
    MW_NEW_UNSET(run, text, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++)
        text[i] = frame->id && ids.codes[i] != MW_MISSING_CODE
                      ? ids.levels.text[ids.codes[i]]
                      : numbers.text[selection ? (size_t)selection->rows[i] : i];
    frame->labels = (mw_labels){frame->n_rows, text};
    return MW_OK;
}

/* Among columns of ticks, an empty column is one that nobody ticked. */
static mw_status fill_unticked(mw_run *run, const mw_data *data, mw_column_list columns,
                               mw_column *variables)
{
    bool has_ticks = false;
    for (size_t j = 0; j < columns.count; j++)
        has_ticks |= mw_value_of_blank(run, mw_spelling_of(columns.column[j])) == 0.0;
    for (size_t j = 0; has_ticks && j < columns.count; j++)
        if (is_blank(data, columns.column[j])) {
            double *zeros;
            MW_NEW(run, zeros, data->table.n_rows);
            variables[j] = (mw_column){.name = variables[j].name, .numbers = zeros, .stride = 1};
        }
    return MW_OK;
}

static mw_status read_variables(mw_run *run, const mw_frame_rules *rules, mw_column_list columns,
                                mw_frame *frame)
{
    mw_column *variables;
    MW_NEW(run, variables, columns.count);
    for (size_t j = 0; j < columns.count; j++) {
        variables[j] = *columns.column[j];
        if (!rules->text_variables || (variables[j].numbers && !rules->keeps_doubts))
            MW_TRY(mw_parse_column(run, frame->data, columns.column[j],
                                   rules->binary_words || mw_spelling_of(columns.column[j]),
                                   &variables[j]));
    }
    if (!rules->text_variables)
        MW_TRY(fill_unticked(run, frame->data, columns, variables));
    frame->n_variables = columns.count;
    frame->variables = variables;
    if (!rules->expected)
        return mw_name_columns(run, columns, &frame->variable_names);
    frame->variable_names = *rules->expected;
    return MW_OK;
}

bool mw_has_ability(const mw_run *run, mw_ability ability)
{
    return run->job->action && (run->job->action->abilities & ability);
}

bool mw_handles_missing(const mw_run *run)
{
    return !run->job->action || mw_has_ability(run, MW_HANDLES_MISSING);
}

/* Rows at a time, so that columns of any stride are read from the cache. */
static size_t rows_per_block(const mw_frame *frame)
{
    return MW_MAX(64, 32768 / (frame->n_variables + 1));
}

static size_t count_not_finite(const mw_column *column, size_t begin, size_t end)
{
    size_t count = 0;
    for (size_t i = begin; column->numbers && i < end; i++)
        count += !isfinite(mw_number_at(column, i));
    return count;
}

typedef struct missing_count {
    const mw_frame *frame;
    bool is_allowed;
} missing_count;

static mw_status count_missing(mw_run *run, void *argument, size_t begin, size_t end, double *count)
{
    const missing_count *job = argument;
    const mw_frame *frame = job->frame;
    for (const mw_column *column = frame->variables; column < frame->variables + frame->n_variables;
         column++) {
        const size_t n_not_finite = count_not_finite(column, begin, end);
        *count += (double)n_not_finite;
        for (size_t i = begin; n_not_finite > 0 && i < end; i++) {
            if (isinf(mw_number_at(column, i)))
                return mw_fail_at_infinity(run, frame->data, column, i);
            if (!job->is_allowed && isnan(mw_number_at(column, i)))
                return mw_fail_at_cell(run, frame->data, column, i,
                                       "is missing, and this method needs complete data. Fill it "
                                       "in, or leave out its row or its column (--where, --drop)");
        }
    }
    return MW_OK;
}

mw_status mw_read_frame(mw_run *run, const mw_data *data, const mw_frame_rules *rules,
                        mw_frame *frame)
{
    casting cast = {.rules = rules ? rules : &(const mw_frame_rules){0},
                    .was_table = data->kind == MW_TABLE};
    cast.binary_words = cast.rules->binary_words;
    MW_TRY(mw_as_table(run, data, &cast.data));
    *frame = (mw_frame){.data = cast.data, .n_rows = cast.data->table.n_rows};
    MW_TRY(mw_require_cells(run, cast.data));
    MW_NEW(run, cast.has_role, cast.data->table.n_columns);

    mw_column_list variables;
    MW_TRY(cast_roles(run, &cast, &variables, frame));
    if (!cast.rules->no_labels)
        MW_TRY(label_rows(run, frame));
    MW_TRY(read_variables(run, cast.rules, variables, frame));
    if (frame->target && frame->target->numbers)
        MW_TRY(mw_raise_doubt(run, frame->target->doubt));
    MW_TRY(mw_refuse_total_row(run, frame));
    missing_count counting = {frame, cast.rules->keeps_missing || mw_handles_missing(run)};
    double n_missing;
    MW_TRY(mw_parallel_sum(run, frame->n_rows, rows_per_block(frame), count_missing, &counting, 1,
                           &n_missing));
    frame->n_missing = (size_t)n_missing;
    return MW_OK;
}

static bool is_row_major(const mw_frame *frame)
{
    for (size_t j = 0; j < frame->n_variables; j++)
        if (frame->variables[j].stride != (ptrdiff_t)frame->n_variables ||
            frame->variables[j].numbers != frame->variables[0].numbers + j)
            return false;
    return frame->n_variables > 0;
}

typedef struct matrix_copy {
    const mw_frame *frame;
    double *values;
} matrix_copy;

static mw_status copy_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const matrix_copy *copy = argument;
    const size_t n_variables = copy->frame->n_variables;
    for (size_t j = 0; j < n_variables; j++)
        for (size_t i = begin; i < end; i++)
            copy->values[i * n_variables + j] = mw_number_at(&copy->frame->variables[j], i);
    return MW_OK;
}

mw_status mw_frame_matrix(mw_run *run, const mw_frame *frame, const double **values)
{
    if (is_row_major(frame)) {
        *values = frame->variables[0].numbers;
        return MW_OK;
    }
    matrix_copy copy = {.frame = frame};
    MW_NEW_UNSET(run, copy.values, mw_times(frame->n_rows, frame->n_variables));
    *values = copy.values;
    return mw_parallel_for(run, frame->n_rows, rows_per_block(frame), copy_rows, &copy);
}
