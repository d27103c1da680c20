#include "core/draft.h"
#include "core/hash.h"
#include "core/parallel.h"

#include <math.h>
#include <string.h>

enum { ROWS_PER_BLOCK = 1 << 16 };

const mw_table *mw_result_find_table(const mw_result *result, const char *name)
{
    for (size_t i = 0; i < result->n_tables; i++)
        if (strcmp(result->tables[i].name, name) == 0)
            return &result->tables[i].table;
    return NULL;
}

const mw_column *mw_table_find_column(const mw_table *table, const char *name)
{
    for (size_t j = 0; j < table->n_columns; j++)
        if (strcmp(table->columns[j].name, name) == 0)
            return &table->columns[j];
    return NULL;
}

static bool is_declared(const mw_output *outputs, const char *name)
{
    for (; outputs->name; outputs++) {
        const size_t stem = strlen(outputs->name) - 1;
        if (strcmp(outputs->name, name) == 0 ||
            (outputs->name[stem] == 'N' && strncmp(outputs->name, name, stem) == 0))
            return true;
    }
    return false;
}

mw_status mw_begin_table(mw_run *run, const char *name, size_t n_rows)
{
    struct mw_draft *draft = run->draft;
    if (draft->outputs && !is_declared(draft->outputs, name))
        return mw_fail(run, MW_BAD_USAGE, "%s does not declare the table \"%s\"",
                       draft->result.method, name);
    if (mw_result_find_table(&draft->result, name))
        return mw_fail(run, MW_BAD_DATA, "the result has two tables named \"%s\"", name);
    mw_result_table table = {name, {.n_rows = n_rows}};
    MW_TRY(mw_own_text(run, &table.name));
    MW_APPEND(run, draft->result.tables, draft->result.n_tables, table);
    draft->write_order = NULL;
    draft->n_name_slots = 0;
    return MW_OK;
}

mw_status mw_begin_labelled_table(mw_run *run, const char *name, mw_labels labels)
{
    return mw_begin_mode_table(run, name, &(mw_mode){.labels = labels});
}

mw_status mw_begin_mode_table(mw_run *run, const char *name, const mw_mode *mode)
{
    MW_TRY(mw_begin_table(run, name, mode->labels.count));
    run->draft->write_order = mode->write_order;
    return mw_add_text_column(run, "label", NULL, mode->labels);
}

static mw_result_table *current(const mw_run *run)
{
    const mw_result *result = &run->draft->result;
    return (mw_result_table *)&result->tables[result->n_tables - 1];
}

static size_t source_row(const mw_run *run, size_t row)
{
    return run->draft->write_order ? (size_t)run->draft->write_order[row] : row;
}

/* That of the column with this name, or else the empty one for it. */
static uint32_t *find_name_slot(const mw_run *run, const char *name)
{
    const mw_column *columns = current(run)->table.columns;
    for (uint64_t place = mw_hash(name, strlen(name));; place++) {
        uint32_t *slot = &run->draft->name_slots[place & (run->draft->n_name_slots - 1)];
        if (*slot == 0 || strcmp(columns[*slot - 1].name, name) == 0)
            return slot;
    }
}

static mw_status make_room_for_name(mw_run *run)
{
    struct mw_draft *draft = run->draft;
    const mw_table *table = &current(run)->table;
    if (2 * table->n_columns < draft->n_name_slots)
        return MW_OK;
    const size_t n_slots = MW_MAX(32, 2 * draft->n_name_slots);
    MW_ASSIGN_OR_RETURN(draft->name_slots, mw_reallocate(run, &draft->memory, draft->name_slots,
                                                         n_slots, sizeof *draft->name_slots));
    memset(draft->name_slots, 0, n_slots * sizeof *draft->name_slots);
    draft->n_name_slots = n_slots;
    for (uint32_t j = 0; j < table->n_columns; j++)
        *find_name_slot(run, table->columns[j].name) = j + 1;
    return MW_OK;
}

static mw_status append_column(mw_run *run, mw_column column)
{
    mw_table *table = &current(run)->table;
    const char *wanted = column.name;
    MW_TRY(make_room_for_name(run));
    for (int number = 2; *find_name_slot(run, column.name) != 0; number++)
        MW_TRY(mw_format(run, &column.name, "%s_%d", wanted, number));
    MW_TRY(mw_own_text(run, &column.name));
    MW_APPEND(run, table->columns, table->n_columns, column);
    *find_name_slot(run, column.name) = (uint32_t)table->n_columns;
    return MW_OK;
}

typedef struct copying {
    const char *table, *column;
    const int32_t *order;
    const double *values;
    ptrdiff_t stride;
    bool may_have_gaps;
    double *numbers;
} copying;

static mw_status copy_numbers(mw_run *run, void *argument, size_t begin, size_t end)
{
    const copying c = *(const copying *)argument;
    for (size_t i = begin; i < end; i++) {
        /* Adding zero turns -0 into 0, which is how it reads back from a file. */
        c.numbers[i] = c.values[(c.order ? c.order[i] : (ptrdiff_t)i) * c.stride] + 0.0;
        if (c.may_have_gaps ? isinf(c.numbers[i]) : !isfinite(c.numbers[i]))
            return mw_fail(run, MW_BAD_DATA,
                           "row %zu of \"%s\" in the table \"%s\" is not a finite number for these "
                           "data. Rescale very large or very small values",
                           i + 1, c.column, c.table);
    }
    return MW_OK;
}

static mw_status add_numbers(mw_run *run, const char *name, const double *values, ptrdiff_t stride,
                             bool may_have_gaps)
{
    const size_t n_rows = current(run)->table.n_rows;
    copying c = {current(run)->name, name, run->draft->write_order, values, stride, may_have_gaps};
    MW_NEW_IN_RESULT(run, c.numbers, n_rows);
    MW_TRY(n_rows > ROWS_PER_BLOCK ? mw_parallel_for(run, n_rows, ROWS_PER_BLOCK, copy_numbers, &c)
                                   : copy_numbers(run, &c, 0, n_rows));
    return append_column(run, (mw_column){.name = name, .numbers = c.numbers, .stride = 1});
}

mw_status mw_add_column(mw_run *run, const char *name, const double *values, ptrdiff_t stride)
{
    return add_numbers(run, name, values, stride, false);
}

mw_status mw_add_column_with_gaps(mw_run *run, const char *name, const double *values,
                                  ptrdiff_t stride)
{
    return add_numbers(run, name, values, stride, true);
}

mw_status mw_add_integer_column(mw_run *run, const char *name, const int32_t *values, int offset)
{
    const size_t n_rows = current(run)->table.n_rows;
    double *numbers;
    MW_NEW_IN_RESULT(run, numbers, n_rows);
    for (size_t i = 0; i < n_rows; i++) {
        const int32_t value = values[source_row(run, i)];
        numbers[i] = value == MW_MISSING_CODE && offset != 0 ? NAN : (double)value + offset;
    }
    return append_column(run, (mw_column){.name = name, .numbers = numbers, .stride = 1});
}

mw_status mw_add_text_column(mw_run *run, const char *name, const int32_t *codes, mw_labels levels)
{
    const size_t n_rows = current(run)->table.n_rows;
    int32_t *copy;
    MW_NEW_IN_RESULT(run, copy, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        copy[i] = codes ? codes[source_row(run, i)] : (int32_t)source_row(run, i);
    MW_TRY(mw_own_labels(run, &levels));
    return append_column(run, (mw_column){.name = name, .codes = copy, .levels = levels});
}

mw_status mw_add_matrix(mw_run *run, const char *prefix, const double *values, size_t n_columns)
{
    mw_labels names;
    MW_TRY(mw_numbered_labels(run, prefix, n_columns, &names));
    for (size_t j = 0; j < n_columns; j++)
        MW_TRY(mw_add_column(run, names.text[j], values + j, (ptrdiff_t)n_columns));
    return MW_OK;
}

mw_status mw_add_copy_of_column(mw_run *run, const mw_column *column)
{
    if (column->codes)
        return mw_add_text_column(run, column->name, column->codes, column->levels);
    return mw_add_column_with_gaps(run, column->name, column->numbers, column->stride);
}
