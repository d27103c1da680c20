/* A table's sampled rows, column by column. */
#include "report/reduce.h"

#include <glib.h>
#include <math.h>

enum { PREVIEW_COLUMNS = 40, FEWEST_COLUMNS = 4, MOST_COLUMNS = 5000 };

typedef struct sample {
    const size_t *rows;
    size_t count;
} sample;

/* Recodes the sampled cells, so as to leave out the levels that they do not use. */
static json_t *text_column(const mw_column *column, sample kept, double *codes)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_int_hash, g_int_equal);
    json_t *levels = json_array();
    for (size_t i = 0; i < kept.count; i++) {
        const int32_t *code = &column->codes[kept.rows[i]];
        const double *earlier = g_hash_table_lookup(places, code);
        if (earlier || *code == MW_MISSING_CODE) {
            codes[i] = earlier ? *earlier : NAN;
            continue;
        }
        codes[i] = (double)json_array_size(levels);
        g_hash_table_insert(places, (void *)code, &codes[i]);
        levels = mw_report_append(levels, mw_report_cell(column->levels.text[*code]));
    }
    return json_pack("{so so so}", "name", mw_report_text(column->name), "levels", levels, "values",
                     mw_report_numbers(codes, kept.count));
}

static json_t *sampled_column(const mw_column *column, sample kept)
{
    g_autofree double *values = g_new(double, kept.count);
    if (column->codes)
        return text_column(column, kept, values);
    for (size_t i = 0; i < kept.count; i++)
        values[i] = column->numbers[kept.rows[i]];
    return json_pack("{so so}", "name", mw_report_text(column->name), "values",
                     mw_report_numbers(values, kept.count));
}

json_t *mw_report_table(const mw_result *result, const mw_result_table *table, size_t allowance)
{
    const mw_table *whole = &table->table;
    const bool drawn = mw_report_draws_table(result, table->name);
    const size_t limit = drawn ? mw_report_row_limit(result, whole) : MW_REPORT_FIRST_ROWS;
    g_autofree size_t *rows = g_new(size_t, limit);
    const sample kept = {
        rows, mw_report_sample(whole->n_rows, mw_report_series(result, table), limit, rows)};

    const size_t affordable = allowance / MAX(kept.count, 1);
    const size_t n_first =
        drawn ? CLAMP(affordable, FEWEST_COLUMNS, MOST_COLUMNS) : PREVIEW_COLUMNS;
    json_t *columns = json_array();
    for (size_t c = 0; c < whole->n_columns; c++)
        if (c < n_first || (drawn && mw_report_names_column(result, whole->columns[c].name)))
            columns = mw_report_append(columns, sampled_column(&whole->columns[c], kept));

    return json_pack("{ss sI sI so}", "name", table->name, "totalRows", (json_int_t)whole->n_rows,
                     "totalColumns", (json_int_t)whole->n_columns, "columns", columns);
}
