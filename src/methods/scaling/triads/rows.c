/* Finds the columns of a table that hold objects, and lists its rows as cells. */
#include "core/column_lists.h"
#include "core/likely_names.h"
#include "core/long_form.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/scaling/triads/listing.h"

#include <math.h>
#include <stdlib.h>

typedef struct layout {
    const mw_data *data;
    mw_column_list ways, others;
    mw_column_list values; /* none, one, or one for each object of the last way */
    bool is_spread;        /* the last of these */
} layout;

/* Whether most labels of the shorter list, and a fair part of the longer, are in the other. */
static mw_status share_objects(mw_run *run, mw_labels a, mw_labels b, bool *share)
{
    const size_t mark = mw_mark(run);
    int32_t *positions = NULL;
    size_t n_shared = 0;
    MW_TRY(mw_match_objects(run, a, b, &positions));
    for (size_t i = 0; i < a.count; i++)
        n_shared += positions[i] != MW_MISSING_CODE;
    *share = 2 * n_shared > MW_MIN(a.count, b.count) && 4 * n_shared > MW_MAX(a.count, b.count);
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status append_column(mw_run *run, mw_column_list *list, const mw_column *column)
{
    MW_RESIZE(run, list->column, list->count + 1);
    list->column[list->count++] = column;
    return MW_OK;
}

static bool is_named_like_value(const mw_column *column)
{
    return mw_is_named_like_count(column->name) ||
           mw_matches_any(column->name, MW_LABELS_OF("value", "*similarity", "proximity"));
}

/* Takes out the columns that options name, and a leading one that numbers the people. */
static mw_status take_named_columns(mw_run *run, layout *table)
{
    const mw_common_options *common = run->common;
    const mw_data *data = table->data;
    const mw_column *id = NULL, *value = NULL;
    MW_TRY(mw_list_long_columns(run, data, &table->others));
    MW_TRY(mw_find_columns(run, data, common->modes ? "modes" : "columns",
                           common->modes ? common->modes : common->columns, &table->ways));
    if (common->value && common->weights)
        return mw_fail(run, MW_BAD_USAGE, "--value and --weights both name the counts. Give one");
    if (common->value || common->weights)
        MW_TRY(mw_find_column(run, data, common->value ? "value" : "weights",
                              common->value ? common->value : common->weights, &value));
    bool has_id = false;
    if (common->id)
        MW_TRY(mw_find_column(run, data, "id", common->id, &id));
    else if (table->others.count > 0)
        MW_TRY(mw_is_numeric_id(run, data, table->others.column[0], &has_id));
    mw_remove_column(&table->others, has_id ? table->others.column[0] : id);
    mw_remove_column(&table->others, value);
    mw_remove_column(&table->ways, value);
    for (size_t j = 0; j < table->ways.count; j++)
        mw_remove_column(&table->others, table->ways.column[j]);
    return value ? append_column(run, &table->values, value) : MW_OK;
}

/* Two columns of labels, and then only columns that are named after those labels. */
static mw_status find_spread(mw_run *run, layout *table)
{
    const mw_column_list all = table->others;
    if (all.count < 4)
        return MW_OK;
    const mw_column_list rest = {all.count - 2, all.column + 2};
    mw_factor second;
    mw_labels names;
    MW_TRY(mw_column_as_factor(run, table->data, all.column[1], &second));
    MW_TRY(mw_name_columns(run, rest, &names));
    if (second.levels.count < table->data->table.n_rows)
        MW_TRY(share_objects(run, second.levels, names, &table->is_spread));
    if (table->is_spread)
        *table = (layout){table->data, {2, all.column}, .values = rest, .is_spread = true};
    return MW_OK;
}

/* A square matrix has columns that are named after its rows, or else a row for each of its columns
 * of numbers and no other columns but labels. */
static mw_status is_square(mw_run *run, const layout *table, bool *square)
{
    const size_t n_rows = table->data->table.n_rows, n_columns = table->others.count;
    mw_factor first;
    mw_labels names;
    *square = false;
    if (n_columns == 0)
        return MW_OK;
    MW_TRY(mw_column_as_factor(run, table->data, table->data->table.columns, &first));
    MW_TRY(mw_name_columns(run, table->others, &names));
    const mw_labels row_names = table->data->table.row_names;
    const mw_labels rows = row_names.count > 0 ? row_names : first.levels;
    if (rows.count == n_rows)
        MW_TRY(share_objects(run, rows, names, square));
    if (*square)
        return MW_OK;
    *square = n_columns >= n_rows && n_columns <= n_rows + 2;
    for (size_t j = 1; j < n_columns && *square; j++)
        MW_TRY(mw_holds_values(run, table->data, table->others.column[j], false, square));
    *square &= !is_named_like_value(table->others.column[n_columns - 1]);
    return MW_OK;
}

/* The ways are the largest group of columns with the labels of one of them, since in a list of
 * sorted triples the first and the last may have few in common. Words count before numbers. */
static mw_status find_ways(mw_run *run, layout *table)
{
    const mw_column_list all = table->others;
    mw_factor *factors;
    bool has_words = false;
    MW_NEW(run, factors, all.count);
    for (size_t j = 0; j < all.count; j++)
        /* Measurements can share many values, but are no codes of objects. */
        if (!is_named_like_value(all.column[j]) &&
            !mw_has_fractions(all.column[j], table->data->table.n_rows))
            MW_TRY(mw_column_as_factor(run, table->data, all.column[j], &factors[j]));
    for (size_t j = 0; j < all.count && table->ways.count <= MW_TRIAD_WAYS; j++) {
        mw_column_list group = {0};
        for (size_t other = 0; other < all.count; other++) {
            bool share = false;
            MW_TRY(share_objects(run, factors[j].levels, factors[other].levels, &share));
            if (share)
                MW_TRY(append_column(run, &group, all.column[other]));
        }
        const bool is_words = !all.column[j]->numbers;
        if (group.count >= 2 &&
            (is_words == has_words ? group.count > table->ways.count : is_words)) {
            table->ways = group;
            has_words = is_words;
        }
    }
    return MW_OK;
}

/* A cell for each row, without its value. */
static mw_status read_keys(mw_run *run, const mw_data *data, mw_column_list ways,
                           mw_triad_listing *listing)
{
    *listing = (mw_triad_listing){(int)ways.count, .n_cells = data->table.n_rows};
    MW_NEW(run, listing->cells, listing->n_cells);
    for (size_t way = 0; way < ways.count; way++) {
        mw_factor factor;
        MW_TRY(mw_column_as_factor(run, data, ways.column[way], &factor));
        listing->way_names[way] = ways.column[way]->name;
        listing->levels[way] = factor.levels;
        for (size_t row = 0; row < listing->n_cells; row++)
            listing->cells[row].object[way] = factor.codes[row];
    }
    return MW_OK;
}

static mw_status has_distinct_rows(mw_run *run, const mw_data *data, mw_column_list ways,
                                   bool *distinct)
{
    const size_t mark = mw_mark(run);
    mw_triad_listing keys;
    MW_TRY(read_keys(run, data, ways, &keys));
    qsort(keys.cells, keys.n_cells, sizeof *keys.cells, mw_compare_triads);
    *distinct = true;
    for (size_t row = 1; row < keys.n_cells; row++)
        *distinct &= mw_compare_triads(&keys.cells[row - 1], &keys.cells[row]) != 0;
    mw_rewind(run, mark);
    return MW_OK;
}

/* Small counts look like the codes of objects, but follow keys that never repeat. */
static mw_status release_false_way(mw_run *run, layout *table)
{
    const mw_column_list keys = {table->ways.count - 1, table->ways.column};
    bool is_value = false;
    if (keys.count >= 2 && keys.count <= MW_TRIAD_WAYS && table->others.count == 0 &&
        table->ways.column[keys.count]->numbers)
        MW_TRY(has_distinct_rows(run, table->data, keys, &is_value));
    return is_value ? append_column(run, &table->values, table->ways.column[--table->ways.count])
                    : MW_OK;
}

/* A column that is named so, or the only one of numbers beside keys that never repeat. */
static mw_status find_value(mw_run *run, layout *table)
{
    mw_column_list numeric = {0};
    for (size_t j = 0; j < table->others.count; j++) {
        const mw_column *column = table->others.column[j];
        bool holds_values = false;
        MW_TRY(mw_refuse_unclaimed_weight(run, table->data, column));
        MW_TRY(mw_holds_values(run, table->data, column, false, &holds_values));
        if (holds_values && is_named_like_value(column))
            return append_column(run, &table->values, column);
        if (holds_values)
            MW_TRY(append_column(run, &numeric, column));
    }
    bool distinct = false;
    if (numeric.count > 0)
        MW_TRY(has_distinct_rows(run, table->data, table->ways, &distinct));
    if (distinct && numeric.count > 1)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: several columns could hold the values. Name one with --value",
                       mw_source_name(table->data));
    if (distinct)
        table->values = numeric;
    else if (numeric.count > 0)
        return mw_warn(run,
                       "Each row was counted as one case, and \"%.100s\" was not used. If that "
                       "column holds counts, name it with --value.",
                       numeric.column[numeric.count - 1]->name);
    return MW_OK;
}

/* Those of a table that has nothing else, but perhaps a first column of labels; or else 0. */
static size_t count_crossed_columns(const mw_table *table)
{
    for (size_t j = 1; j < table->n_columns; j++)
        if (!table->columns[j].numbers)
            return 0;
    return table->n_columns - !table->columns->numbers;
}

static mw_status refuse_ways(mw_run *run, const layout *table, const mw_triad_rules *rules)
{
    const size_t n_rows = table->data->table.n_rows,
                 n_crossed = count_crossed_columns(&table->data->table);
    if (rules->takes_pairs && n_crossed > 1 && n_crossed != n_rows && !run->common->modes &&
        !run->common->columns)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu rows and %zu columns of numbers, but symmetry needs a square "
                       "table, with the same objects as rows and as columns. "
                       "Map a table of two different sets with `manyway ca`. If each row is a "
                       "person, name the two or three columns of objects with --modes",
                       mw_source_name(table->data), n_rows, n_crossed);
    return mw_fail(run, MW_BAD_DATA,
                   "%s has %s columns with the same labels, and this method takes %s. Name them "
                   "with --modes, and give each object the same name in all of them%s",
                   mw_source_name(table->data),
                   table->ways.count > MW_TRIAD_WAYS ? "more than three"
                   : table->ways.count == 2          ? "only two"
                                                     : "no two",
                   rules->takes_pairs ? "two or three" : "three",
                   rules->takes_pairs ? "" : ". For a list of baskets, give --modes BASKET,OBJECT");
}

/* Three columns of words and nothing else are all ways, so that labels that differ get named. */
static mw_status find_unnamed_ways(mw_run *run, layout *table)
{
    mw_column_list words = {0};
    for (size_t j = 0; j < table->others.count; j++) {
        bool holds_values = false;
        MW_TRY(mw_holds_values(run, table->data, table->others.column[j], false, &holds_values));
        if (!holds_values)
            MW_TRY(append_column(run, &words, table->others.column[j]));
    }
    MW_TRY(find_ways(run, table));
    if (table->ways.count == 0 && words.count >= 2 && words.count <= MW_TRIAD_WAYS)
        table->ways = words;
    for (size_t j = 0; j < table->ways.count; j++)
        mw_remove_column(&table->others, table->ways.column[j]);
    return table->ways.count > 0 && table->values.count == 0 ? release_false_way(run, table)
                                                             : MW_OK;
}

static mw_status record_roles(mw_run *run, const layout *table)
{
    mw_labels names;
    if (table->values.count == 1 && !run->common->modes && !run->common->weights) {
        for (size_t j = 0; j < table->others.count; j++) {
            if (table->others.column[j] != table->values.column[0])
                MW_TRY(mw_warn(run,
                               "The column \"%.100s\" was not used, since its labels are not those "
                               "of the objects. If it is a way of the table, name it in --modes.",
                               table->others.column[j]->name));
        }
    }
    MW_TRY(mw_name_columns(run, table->ways, &names));
    MW_TRY(mw_record_role(run, "modes", names));
    MW_TRY(mw_name_columns(run, table->values, &names));
    return names.count > 0 ? mw_record_role(run, "value", names) : MW_OK;
}

/* Printed tables name the first way only where it changes. */
static void carry_labels_down(const mw_triad_listing *keys)
{
    for (size_t row = 1; row < keys->n_cells; row++)
        if (keys->cells[row].object[0] == MW_MISSING_CODE)
            keys->cells[row].object[0] = keys->cells[row - 1].object[0];
}

static mw_status read_value(mw_run *run, const mw_data *data, const mw_triad_rules *rules,
                            const mw_column *column, size_t row, double *value)
{
    *value = mw_number_at(column, row);
    if (isnan(*value) && run->common->absent == MW_ABSENT_ZERO)
        *value = 0;
    if (rules->counts && isnan(*value))
        return mw_fail_at_cell(run, data, column, row,
                               "is no count. Fill it in, or say --absent zero");
    if (rules->counts && *value < 0)
        return mw_fail_at_cell(run, data, column, row, "is a negative count. Correct it");
    return MW_OK;
}

/* People who lack an answer are set aside. */
static mw_status list_cells(mw_run *run, const layout *table, const mw_triad_rules *rules,
                            const mw_triad_listing *keys, mw_triad_listing *listing)
{
    const size_t n_columns = MW_MAX(table->values.count, 1);
    mw_column *columns;
    MW_NEW(run, columns, n_columns);
    MW_NEW_UNSET(run, listing->cells, mw_times(keys->n_cells, n_columns));
    columns[0] = (mw_column){.numbers = &(const double){1.0}, .stride = 0};
    for (size_t j = 0; j < table->values.count; j++)
        MW_TRY(mw_column_as_numbers(run, table->data, table->values.column[j], &columns[j]));
    size_t n_incomplete = 0;
    listing->n_cells = 0;
    for (size_t row = 0; row < keys->n_cells; row++) {
        mw_triad cell = keys->cells[row];
        const bool is_complete = cell.object[0] >= 0 && cell.object[1] >= 0 && cell.object[2] >= 0;
        n_incomplete += !is_complete;
        for (size_t j = 0; j < n_columns && is_complete; j++, cell.object[2]++) {
            MW_TRY(read_value(run, table->data, rules, &columns[j], row, &cell.value));
            listing->cells[listing->n_cells++] = cell;
        }
    }
    return n_incomplete == 0
               ? MW_OK
               : mw_warn(run, "%zu row%s with an empty label %s set aside.", n_incomplete,
                         mw_plural(n_incomplete), n_incomplete == 1 ? "was" : "were");
}

mw_status mw_list_triad_rows(mw_run *run, const mw_data *data, const mw_triad_rules *rules,
                             mw_triad_listing *listing)
{
    layout table = {.data = data};
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(take_named_columns(run, &table));
    if (table.ways.count == 0 && table.values.count == 0) {
        bool square = false;
        MW_TRY(find_spread(run, &table));
        if (!table.is_spread && rules->takes_pairs)
            MW_TRY(is_square(run, &table, &square));
        if (square)
            return MW_OK;
    }
    if (table.ways.count == 0)
        MW_TRY(find_unnamed_ways(run, &table));
    const size_t n_ways = table.ways.count + table.is_spread;
    if (n_ways > MW_TRIAD_WAYS || n_ways < (rules->takes_pairs ? 2U : 3U))
        return refuse_ways(run, &table, rules);
    if (table.values.count == 0)
        MW_TRY(find_value(run, &table));
    MW_TRY(record_roles(run, &table));

    mw_triad_listing keys;
    MW_TRY(read_keys(run, data, table.ways, &keys));
    *listing = keys;
    listing->n_ways = (int)n_ways;
    listing->is_tally = table.values.count == 0 || run->common->weights;
    if (table.is_spread) {
        carry_labels_down(&keys);
        listing->way_names[2] = "columns";
        MW_TRY(mw_name_columns(run, table.values, &listing->levels[2]));
    }
    MW_TRY(list_cells(run, &table, rules, &keys, listing));
    mw_release(run, keys.cells);
    return MW_OK;
}
