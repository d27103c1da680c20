#include "sketch.h"

#include "core/keys.h"
#include "core/roles.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { SAMPLED_ROWS = 20000, SHORTEST_PROSE = 60 };

bool is_named(const sketch *column, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("(?<![a-z])(%s)s?(?![a-z])", words);
    return g_regex_match_simple(pattern, column->column->name, G_REGEX_CASELESS, 0);
}

bool can_be_mode(const table_sketch *table, const sketch *column)
{
    return !column->is_prose && column->values.n_missing == 0 && column->n_values > 1 &&
           3 * column->n_values <= 2 * table->n_rows;
}

bool is_on_short_scale(const sketch *column)
{
    const double range = column->high - column->low;
    return column->is_numeric && column->n_values >= 3 && range >= 2 && range <= 10 &&
           (double)column->n_values <= 2 * range + 1;
}

mw_status measure_overlap(mw_run *run, const sketch *a, const sketch *b, double *overlap)
{
    size_t n_shared;
    MW_TRY(mw_count_shared_labels(run, a->values.levels, b->values.levels, &n_shared));
    *overlap = (double)n_shared / (double)MW_MIN(a->values.levels.count, b->values.levels.count);
    return MW_OK;
}

mw_status count_combinations(mw_run *run, const table_sketch *table, const sketch *const *columns,
                             size_t count, size_t *n_combinations)
{
    mw_column_list list = {count};
    MW_NEW(run, list.column, count);
    for (size_t j = 0; j < count; j++)
        list.column[j] = columns[j]->column;
    return mw_count_distinct_rows(run, table->data, list, n_combinations);
}

static mw_status measure_numbers(mw_run *run, const mw_data *data, sketch *column)
{
    mw_column numeric;
    MW_TRY(mw_holds_values(run, data, column->column, true, &column->is_numeric));
    column->is_numeric =
        column->is_numeric && mw_parse_column(run, data, column->column, true, &numeric) == MW_OK;
    column->is_whole = column->is_numeric;
    column->low = INFINITY;
    column->high = -INFINITY;
    for (size_t i = 0; column->is_numeric && i < data->table.n_rows; i++) {
        const double value = mw_number_at(&numeric, i);
        column->low = value < column->low ? value : column->low;
        column->high = value > column->high ? value : column->high;
        column->is_whole &= !(value > floor(value));
    }
    column->is_binary = column->is_whole && column->low >= 0 && column->high <= 1;
    return MW_OK;
}

static mw_status sketch_column(mw_run *run, const mw_data *data, sketch *column)
{
    MW_TRY(measure_numbers(run, data, column));
    mw_data sample = *data;
    if (column->is_numeric && !column->is_whole)
        sample.table.n_rows = MW_MIN(sample.table.n_rows, SAMPLED_ROWS);
    MW_TRY(mw_column_as_factor(run, &sample, column->column, &column->values));
    const mw_labels levels = column->values.levels;
    column->n_values = 4 * levels.count > sample.table.n_rows
                           ? levels.count * data->table.n_rows / sample.table.n_rows
                           : levels.count;
    size_t length = 0;
    for (size_t level = 0; !column->is_numeric && level < levels.count; level++)
        length += strlen(levels.text[level]);
    column->is_prose = length > SHORTEST_PROSE * levels.count / 2 &&
                       (length > SHORTEST_PROSE * levels.count || is_named(column, "text"));
    return MW_OK;
}

mw_status sketch_table(mw_run *run, const mw_data *data, table_sketch *table)
{
    *table = (table_sketch){.n_rows = data->table.n_rows, .data = data};
    MW_NEW(run, table->columns, data->table.n_columns);
    for (size_t j = 0; j < data->table.n_columns; j++) {
        const mw_column *column = &data->table.columns[j];
        sketch *next = &table->columns[table->count];
        bool is_id = false;
        *next = (sketch){column};
        MW_TRY(sketch_column(run, data, next));
        MW_TRY(j == 0 ? mw_holds_row_labels(run, data, column, true, true, &is_id)
                      : mw_is_numeric_id(run, data, column, &is_id));
        if (is_id && !next->is_prose)
            table->id = column;
        else if (mw_refuse_unclaimed_weight(run, data, column) != MW_OK)
            table->weight = column;
        else
            table->count += next->n_values > 0;
    }
    return MW_OK;
}
