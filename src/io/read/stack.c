#include "io/read/stack.h"

#include "core/frame.h"
#include "core/roles.h"

#include <string.h>

enum { ROW, COLUMN, LAYER, MOST_NAMES_COMPARED = 1000 };

bool mw_wants_stacks(const mw_reader *reader)
{
    return reader->forms == 0 || (reader->forms & (MW_TAKES_ARRAY | MW_TAKES_PROXIMITIES));
}

static mw_status code_label(mw_stack *stack, int key, const char *label, int32_t *code)
{
    return mw_dictionary_add(stack->reader->run, &stack->labels[key], label, strlen(label), code);
}

/* A later layer may give a name in another letter case. */
static mw_status code_column(mw_stack *stack, const char *name, int32_t *code)
{
    const mw_dictionary *known = &stack->labels[COLUMN];
    if (stack->labels[LAYER].count > 1 && mw_dictionary_find(known, name, strlen(name)) < 0)
        for (size_t i = 0; i < MW_MIN(known->count, (size_t)MOST_NAMES_COMPARED); i++)
            if (mw_same_ignoring_case(name, known->text[i]))
                name = known->text[i];
    return code_label(stack, COLUMN, name, code);
}

static mw_status label_rows(mw_stack *stack, const char *layer, const mw_data *matrix,
                            bool has_labels, const char ***labels)
{
    mw_run *run = stack->reader->run;
    const size_t n_rows = matrix->table.n_rows;
    mw_factor ids = {0};
    MW_TRY(has_labels ? mw_column_as_factor(run, matrix, matrix->table.columns, &ids)
                      : mw_numbered_labels(run, "", n_rows, &ids.levels));
    if (ids.levels.count < n_rows)
        return mw_fail_in_file(
            stack->reader,
            "\"%.100s\" has row labels that are empty or repeated, so it cannot be "
            "stacked as a matrix. Give each row its own label, or read one table "
            "alone (--sheet)",
            layer);
    *labels = (const char **)ids.levels.text;
    return MW_OK;
}

static mw_status add_column(mw_stack *stack, const mw_column *column, const int32_t *rows,
                            size_t n_rows, const int32_t key[MW_STACK_KEYS])
{
    mw_run *run = stack->reader->run;
    if (stack->n_cells + n_rows > stack->capacity) {
        stack->capacity = 2 * stack->capacity + n_rows;
        MW_RESIZE(run, stack->values, stack->capacity);
        for (int k = 0; k < MW_STACK_KEYS; k++)
            MW_RESIZE(run, stack->codes[k], stack->capacity);
    }
    for (size_t i = 0; i < n_rows; i++, stack->n_cells++) {
        stack->codes[ROW][stack->n_cells] = rows[i];
        stack->codes[COLUMN][stack->n_cells] = key[COLUMN];
        stack->codes[LAYER][stack->n_cells] = key[LAYER];
        stack->values[stack->n_cells] = mw_number_at(column, i);
    }
    return MW_OK;
}

static mw_status add_columns(mw_stack *stack, const mw_data *matrix, bool has_labels,
                             const char **row_labels, int32_t layer)
{
    mw_run *run = stack->reader->run;
    const mw_table *table = &matrix->table;
    int32_t *rows, key[MW_STACK_KEYS] = {[LAYER] = layer};
    MW_NEW_UNSET(run, rows, table->n_rows);
    for (size_t i = 0; i < table->n_rows; i++)
        MW_TRY(code_label(stack, ROW, row_labels[i], &rows[i]));
    /* Without a header, proximities have the same objects across as down. */
    const bool mirrors_rows = (stack->reader->forms & MW_TAKES_PROXIMITIES) &&
                              mw_lacks_column_names(table) &&
                              table->n_columns - has_labels <= table->n_rows &&
                              table->n_columns - has_labels + 1 >= table->n_rows;
    for (size_t c = has_labels; c < table->n_columns; c++) {
        const mw_column *column = &table->columns[c];
        mw_column numeric = *column;
        bool holds_values = false;
        MW_TRY(mw_holds_values(run, matrix, column, true, &holds_values));
        if (!holds_values) {
            if (layer == 0)
                MW_TRY(mw_reader_warn(stack->reader, "The text column \"%.100s\" was not stacked.",
                                      column->name));
            continue;
        }
        stack->doubt = stack->doubt ? stack->doubt : column->doubt;
        if (!column->numbers)
            MW_TRY(mw_parse_column(run, matrix, column, true, &numeric));
        MW_TRY(code_column(stack, mirrors_rows ? row_labels[c - has_labels] : column->name,
                           &key[COLUMN]));
        MW_TRY(add_column(stack, &numeric, rows, table->n_rows, key));
    }
    mw_release(run, rows);
    return MW_OK;
}

mw_status mw_add_to_stack(mw_stack *stack, const char *label, const mw_data *matrix)
{
    mw_run *run = stack->reader->run;
    const bool was_table = matrix->kind == MW_TABLE;
    bool has_labels = false;
    const char **row_labels = NULL;
    int32_t layer = 0;
    MW_TRY(mw_as_table(run, matrix, &matrix));
    if (was_table)
        MW_TRY(mw_holds_row_labels(run, matrix, matrix->table.columns, false, true, &has_labels));
    if (has_labels && !stack->row_name && !mw_lacks_column_names(&matrix->table))
        stack->row_name = matrix->table.columns[0].name;
    MW_TRY(label_rows(stack, label, matrix, has_labels, &row_labels));
    MW_TRY(code_label(stack, LAYER, label, &layer));
    if ((size_t)layer + 1 < stack->labels[LAYER].count)
        return mw_fail_in_file(stack->reader, "two matrices are named \"%.100s\". Keep one", label);
    return add_columns(stack, matrix, has_labels, row_labels, layer);
}

mw_status mw_finish_stack(const mw_stack *stack, const char *layer_name, mw_data *data)
{
    if (stack->n_cells == 0)
        return mw_fail_in_file(stack->reader, "it holds no matrices of numbers to stack");
    const char *names[MW_STACK_KEYS] = {stack->row_name, "column", layer_name};
    if (!names[ROW] || !*names[ROW] || !strcmp(names[ROW], names[COLUMN]) ||
        !strcmp(names[ROW], layer_name))
        names[ROW] = "row";
    mw_column *columns;
    MW_NEW(stack->reader->run, columns, MW_STACK_KEYS + 1);
    for (int k = 0; k < MW_STACK_KEYS; k++)
        columns[k] = (mw_column){names[k], .codes = stack->codes[k],
                                 .levels = mw_dictionary_labels(&stack->labels[k])};
    columns[MW_STACK_KEYS] = (mw_column){"value", stack->values, 1, .doubt = stack->doubt};
    data->kind = MW_TABLE;
    data->table = (mw_table){stack->n_cells, MW_STACK_KEYS + 1, .columns = columns};
    const char *note = NULL;
    MW_TRY(mw_format(stack->reader->run, &note, "%zu matrices of %zu x %zu, in long form",
                     stack->labels[LAYER].count, stack->labels[ROW].count,
                     stack->labels[COLUMN].count));
    mw_reader_note(stack->reader, "stacked", note);
    return MW_OK;
}
