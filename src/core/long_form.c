#include "core/long_form.h"

#include "core/checklist.h"
#include "core/column_lists.h"
#include "core/keys.h"
#include "core/memory.h"
#include "core/result.h"
#include "core/roles.h"

#include <math.h>
#include <string.h>

/* A dense array of this many cells takes 32 GB. */
#define MOST_CELLS 4e9

typedef struct long_table {
    const mw_data *data;
    mw_column_list modes;
    const mw_column *value; /* NULL if each row is a tick */
    mw_factor factors[MW_MAX_MODES];
} long_table;

mw_status mw_list_long_columns(mw_run *run, const mw_data *data, mw_column_list *candidates)
{
    const mw_table *table = &data->table;
    mw_column_list dropped;
    bool *is_dropped;
    MW_TRY(mw_find_columns(run, data, "drop", run->common->drop, &dropped));
    MW_NEW(run, is_dropped, table->n_columns);
    for (size_t j = 0; j < dropped.count; j++)
        is_dropped[dropped.column[j] - table->columns] = true;
    /* pandas and R write their row numbers first, without a name, and shuffle them with the rows.
     */
    bool is_index = false;
    if (table->n_columns > 0 && table->columns[0].name[0] == '\0')
        MW_TRY(mw_is_distinct(run, data, table->columns, &is_index));
    *candidates = (mw_column_list){0};
    MW_NEW(run, candidates->column, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++)
        if (!is_dropped[j] && !(j == 0 && is_index))
            candidates->column[candidates->count++] = &table->columns[j];
    return MW_OK;
}

/* How a few columns serve as the keys of a long table. */
typedef struct key_profile {
    size_t n_text, n_binary;
    bool all_repeat;
    double n_combinations;
} key_profile;

static bool is_binary(const mw_column *column, mw_labels levels)
{
    const mw_spelling *spelling = mw_spelling_of(column);
    double number;
    for (size_t level = 0; level < levels.count; level++)
        if (mw_read_spelt_cell(spelling, levels.text[level], &number) == MW_CELL_WORD ||
            (number != 0.0 && number != 1.0 && !isnan(number)))
            return false;
    return true;
}

static mw_status profile_keys(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                              mw_column_list keys, key_profile *profile)
{
    *profile = (key_profile){.all_repeat = true, .n_combinations = 1.0};
    for (size_t j = 0; j < keys.count; j++) {
        const size_t mark = mw_mark(run);
        mw_factor factor;
        bool holds_values;
        MW_TRY(mw_column_as_factor(run, data, keys.column[j], &factor));
        MW_TRY(mw_holds_values(run, data, keys.column[j], rules->binary_words, &holds_values));
        profile->n_text += !holds_values;
        profile->n_binary += is_binary(keys.column[j], factor.levels);
        profile->all_repeat &= factor.levels.count < data->table.n_rows;
        profile->n_combinations *= (double)factor.levels.count;
        mw_rewind(run, mark);
    }
    return MW_OK;
}

static mw_status judge_shape(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                             mw_column_list columns, bool *is_long)
{
    const mw_column *last = columns.column[columns.count - 1];
    bool ends_with_values;
    MW_TRY(mw_holds_values(run, data, last, rules->binary_words, &ends_with_values));
    const mw_column_list keys = {columns.count - ends_with_values, columns.column};
    key_profile profile;
    MW_TRY(profile_keys(run, data, rules, keys, &profile));
    const double n_rows = (double)data->table.n_rows;
    if (!ends_with_values) {
        *is_long = rules->ticks && profile.n_binary == 0 && profile.all_repeat;
        return MW_OK;
    }
    /* Keys such as years and wavelengths are numbers. They differ from variables in that they
     * cross: the rows fill most of their combinations. */
    const bool keys_cross = profile.all_repeat && n_rows <= profile.n_combinations &&
                            2.0 * n_rows >= profile.n_combinations;
    const bool names_its_value = mw_same_ignoring_case(last->name, "value");
    *is_long = keys.count >= 2 && (profile.n_text == keys.count ||
                                   (names_its_value && profile.all_repeat && profile.n_text > 0) ||
                                   (keys_cross && (profile.n_text > 0 || names_its_value)));
    return MW_OK;
}

mw_status mw_looks_long(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                        bool *is_long)
{
    const size_t mark = mw_mark(run);
    mw_column_list columns;
    MW_TRY(mw_list_long_columns(run, data, &columns));
    *is_long = false;
    if (columns.count >= 2 && columns.count <= MW_MAX_MODES + 1)
        MW_TRY(judge_shape(run, data, rules, columns, is_long));
    mw_rewind(run, mark);
    return MW_OK;
}

/* The last of the columns that are no modes, unless the rows are ticks. */
static mw_status find_value(mw_run *run, const mw_tensor_rules *rules, mw_column_list others,
                            long_table *table)
{
    /* Where nothing else could be the values, any method takes yes and no for them. */
    const bool binary_words = rules->binary_words || (!rules->ticks && !run->common->modes);
    size_t n_valued = 0;
    for (size_t j = run->common->modes ? 0 : others.count - 1; j < others.count; j++) {
        bool holds_values;
        MW_TRY(mw_holds_values(run, table->data, others.column[j], binary_words, &holds_values));
        n_valued += holds_values;
        if (holds_values)
            table->value = others.column[j];
    }
    if (n_valued == 1 || (n_valued == 0 && rules->ticks))
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s is read in long form, with a row for each cell, but %s. Name the columns "
                   "with --modes and --value",
                   mw_source_name(table->data),
                   n_valued > 1 ? "several columns could hold the values"
                                : "no column of values follows the labels");
}

static mw_status cast_roles(mw_run *run, const mw_tensor_rules *rules, long_table *table)
{
    const mw_common_options *common = run->common;
    mw_column_list others;
    MW_TRY(mw_list_long_columns(run, table->data, &others));
    MW_TRY(mw_find_columns(run, table->data, "modes", common->modes, &table->modes));
    if (common->value)
        MW_TRY(mw_find_column(run, table->data, "value", common->value, &table->value));
    if (mw_lists_column(table->modes, table->value))
        return mw_fail(run, MW_BAD_USAGE, "\"%.100s\" cannot be both a mode and the value",
                       common->value);
    size_t n_others = 0;
    for (size_t j = 0; j < others.count; j++)
        if (!mw_lists_column(table->modes, others.column[j]) && others.column[j] != table->value) {
            MW_TRY(mw_refuse_unclaimed_weight(run, table->data, others.column[j]));
            others.column[n_others++] = others.column[j];
        }
    others.count = n_others;
    if (!table->value)
        MW_TRY(find_value(run, rules, others, table));
    if (!common->modes)
        table->modes =
            (mw_column_list){others.count - mw_lists_column(others, table->value), others.column};
    MW_TRY(mw_check_mode_count(run, table->data, rules, table->modes.count));

    mw_labels names;
    MW_TRY(mw_name_columns(run, table->modes, &names));
    MW_TRY(mw_record_role(run, "modes", names));
    return table->value ? mw_record_role(run, "value", MW_LABELS_OF(table->value->name)) : MW_OK;
}

mw_status mw_cast_long_roles(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                             mw_column_list *modes, const mw_column **value)
{
    long_table table = {.data = data};
    MW_TRY(mw_require_cells(run, data));
    if (run->common->id || run->common->columns)
        return mw_fail(
            run, MW_BAD_USAGE,
            "%s is read in long form, where --id and --columns do not apply. Name its "
            "columns with --modes and --value, or fold a wide table with --split-columns",
            mw_source_name(data));
    MW_TRY(cast_roles(run, rules, &table));
    *modes = table.modes;
    *value = table.value;
    return MW_OK;
}

mw_status mw_read_key(mw_run *run, const mw_data *data, const mw_column *column, mw_factor *factor)
{
    return mw_read_full_factor(run, data, column,
                               "leaves the row without a place in the array. Give it a label, "
                               "or remove the row",
                               factor);
}

mw_status mw_sort_mode(mw_run *run, const char *name, mw_labels levels, mw_mode *mode)
{
    int32_t *order, *position;
    const char **sorted;
    MW_TRY(mw_sort_labels(run, levels, &order));
    MW_NEW_UNSET(run, position, levels.count);
    MW_NEW_UNSET(run, sorted, levels.count);
    for (size_t at = 0; at < levels.count; at++) {
        position[order[at]] = (int32_t)at;
        sorted[at] = levels.text[order[at]];
    }
    *mode = (mw_mode){name, {levels.count, sorted}, position};
    return MW_OK;
}

mw_status mw_size_tensor(mw_run *run, const mw_data *data, mw_tensor *tensor)
{
    double n_cells = 1.0;
    for (int m = 0; m < tensor->n_modes; m++) {
        tensor->extent[m] = tensor->modes[m].labels.count;
        n_cells *= (double)tensor->extent[m];
    }
    if (n_cells > MOST_CELLS)
        return mw_fail(
            run, MW_BAD_DATA,
            "the modes of %s cross to %.3g cells, which would need %.3g GB; the limit is "
            "%.0g cells. Name the modes with --modes, or --drop a column that is none",
            mw_source_name(data), n_cells, n_cells * 8e-9, MOST_CELLS);
    tensor->n_cells = (size_t)n_cells;
    return mw_check_memory(run, n_cells * (sizeof(double) + 1),
                           "%s, whose modes cross to %.3g cells,", mw_source_name(data), n_cells);
}

static size_t cell_of_row(const long_table *table, const mw_tensor *tensor, size_t row)
{
    size_t cell = 0;
    for (int m = 0; m < tensor->n_modes; m++)
        cell = cell * tensor->extent[m] +
               (size_t)tensor->modes[m].write_order[table->factors[m].codes[row]];
    return cell;
}

static mw_status fail_on_repeat(mw_run *run, const long_table *table, const mw_tensor *tensor,
                                size_t row)
{
    const size_t cell = cell_of_row(table, tensor, row);
    size_t earlier = 0;
    while (cell_of_row(table, tensor, earlier) != cell)
        earlier++;
    char here[MW_ROW_NAME_SIZE], there[MW_ROW_NAME_SIZE];
    const char *name;
    MW_TRY(mw_name_cell(run, tensor, cell, &name));
    return mw_fail(run, MW_BAD_DATA,
                   "%s, %s: the cell (%s) is repeated from %s. Keep one of them, or add the column "
                   "that tells them apart to --modes",
                   mw_source_name(table->data), mw_name_row(run, table->data, row, here), name,
                   mw_name_row(run, table->data, earlier, there));
}

static mw_status place_rows(mw_run *run, const long_table *table, const mw_tensor_rules *rules,
                            const mw_tensor *tensor, double *values, bool *is_present)
{
    mw_column numeric = {.numbers = &(const double){1.0}, .stride = 0};
    if (table->value)
        MW_TRY(mw_parse_column(run, table->data, table->value,
                               rules->binary_words || mw_spelling_of(table->value), &numeric));
    for (size_t i = 0; i < table->data->table.n_rows; i++) {
        const size_t cell = cell_of_row(table, tensor, i);
        if (is_present[cell] && table->value)
            return fail_on_repeat(run, table, tensor, i);
        is_present[cell] = true;
        values[cell] = mw_number_at(&numeric, i);
        if (isinf(values[cell]))
            return mw_fail_at_infinity(run, table->data, &numeric, i);
    }
    return MW_OK;
}

static mw_status fill_absent(mw_run *run, const long_table *table, const mw_tensor *tensor,
                             double *values, const bool *is_present)
{
    const mw_absent absent = run->common->absent;
    const size_t n_absent = tensor->n_cells - MW_MIN(tensor->n_cells, table->data->table.n_rows);
    if (absent == MW_ABSENT_UNSAID && table->value && n_absent > 0) {
        const bool *first = memchr(is_present, false, tensor->n_cells);
        const char *name;
        MW_TRY(mw_name_cell(run, tensor, (size_t)(first - is_present), &name));
        return mw_fail(run, MW_BAD_DATA,
                       "%s lacks %zu of the %zu combinations of its modes, such as (%s). Say what "
                       "they stand for with --absent zero or --absent missing",
                       mw_source_name(table->data), n_absent, tensor->n_cells, name);
    }
    for (size_t cell = 0; cell < tensor->n_cells; cell++)
        if (!is_present[cell])
            values[cell] = absent == MW_ABSENT_MISSING ? NAN : 0.0;
    return MW_OK;
}

mw_status mw_pivot_long_form(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                             mw_tensor *tensor)
{
    long_table table = {.data = data};
    MW_TRY(mw_cast_long_roles(run, data, rules, &table.modes, &table.value));
    *tensor = (mw_tensor){.n_modes = (int)table.modes.count};
    for (int m = 0; m < tensor->n_modes; m++) {
        const mw_column *column = table.modes.column[m];
        MW_TRY(mw_read_key(run, data, column, &table.factors[m]));
        MW_TRY(mw_sort_mode(run, column->name, table.factors[m].levels, &tensor->modes[m]));
        tensor->modes[m].doubt = column->doubt;
    }
    MW_TRY(mw_size_tensor(run, data, tensor));

    double *values;
    bool *is_present;
    MW_NEW_UNSET(run, values, tensor->n_cells);
    MW_NEW(run, is_present, tensor->n_cells);
    MW_TRY(place_rows(run, &table, rules, tensor, values, is_present));
    MW_TRY(fill_absent(run, &table, tensor, values, is_present));
    mw_release(run, is_present);
    for (int m = 0; m < tensor->n_modes; m++)
        mw_release(run, table.factors[m].codes);
    tensor->values = values;
    return MW_OK;
}
