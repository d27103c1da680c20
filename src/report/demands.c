/* Which tables, columns and parts the views draw, and how much room each gets. */
#include "report/reduce.h"

#include <glib.h>
#include <string.h>

enum {
    USUAL_ROWS = 5000,
    MOST_ROWS = 50000,
    MANY_VALUES = 20000,
    VALUES_OF_ONE = 600000,
    VALUES_OF_ALL = 900000,
};

static bool lists(mw_labels names, const char *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.text[i], name) == 0)
            return true;
    return false;
}

bool mw_report_draws_table(const mw_result *result, const char *name)
{
    for (size_t v = 0; v < result->n_views; v++)
        if (lists(result->views[v].tables, name))
            return true;
    return false;
}

bool mw_report_draws_part(const mw_result *result, const char *name)
{
    for (size_t v = 0; v < result->n_views; v++)
        if (lists(result->views[v].parts, name))
            return true;
    return false;
}

static bool has_item(const char *list, const char *item)
{
    const size_t length = strlen(item);
    for (const char *at = strstr(list, item); at && *at; at = strstr(at + 1, item))
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0'))
            return true;
    return false;
}

bool mw_report_names_column(const mw_result *result, const char *name)
{
    for (size_t v = 0; v < result->n_views; v++) {
        const mw_values settings = result->views[v].settings;
        for (size_t s = 0; s < settings.count; s++)
            if (settings.item[s].text && has_item(settings.item[s].text, name))
                return true;
    }
    return false;
}

const mw_column *mw_report_setting_column(const mw_view *view, const char *setting,
                                          const mw_table *table)
{
    const mw_value *value = mw_value_find(view->settings, setting);
    return value && value->text ? mw_table_find_column(table, value->text) : NULL;
}

const mw_column *mw_report_series(const mw_result *result, const mw_result_table *table)
{
    for (size_t v = 0; v < result->n_views; v++) {
        const mw_view *view = &result->views[v];
        const mw_column *series = mw_report_setting_column(view, "series", &table->table);
        if (series && lists(view->tables, table->name))
            return series;
    }
    return NULL;
}

static bool draws_length(const mw_result *result, const mw_view *view, size_t n_rows)
{
    for (size_t t = 0; t < view->tables.count; t++) {
        const mw_table *table = mw_result_find_table(result, view->tables.text[t]);
        if (table && table->n_rows == n_rows)
            return true;
    }
    return false;
}

/* It depends on the table's length alone, so that tables with the same rows stay aligned. */
size_t mw_report_row_limit(const mw_result *result, const mw_table *table)
{
    size_t limit = USUAL_ROWS;
    for (size_t v = 0; v < result->n_views; v++) {
        const mw_value *rows = mw_value_find(result->views[v].settings, "rows");
        if (rows && rows->text && draws_length(result, &result->views[v], table->n_rows))
            limit = MAX(limit, g_ascii_strtoull(rows->text, NULL, 10));
    }
    return MIN(table->n_rows, MIN(limit, MOST_ROWS));
}

static size_t values_taken(const mw_result *result, size_t allowance)
{
    size_t total = 0;
    for (size_t t = 0; t < result->n_tables; t++) {
        const mw_table *table = &result->tables[t].table;
        if (mw_report_draws_table(result, result->tables[t].name))
            total += MIN(allowance, mw_report_row_limit(result, table) * table->n_columns);
    }
    for (size_t p = 0; p < result->n_parts; p++)
        if (mw_report_draws_part(result, result->parts[p].name))
            total += MIN(allowance, mw_part_count(&result->parts[p]));
    return total;
}

size_t mw_report_allowance(const mw_result *result)
{
    size_t allowance = VALUES_OF_ONE;
    while (allowance > MANY_VALUES && values_taken(result, allowance) > VALUES_OF_ALL)
        allowance -= allowance / 8;
    return allowance;
}
