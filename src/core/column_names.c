/* Finding columns by name. */
#include "core/columns.h"
#include "core/dictionary.h"
#include "core/text.h"

#include <string.h>

static mw_status list_names(mw_run *run, const mw_table *table, mw_labels *names)
{
    const char **text;
    MW_NEW_UNSET(run, text, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++)
        text[j] = table->columns[j].name;
    *names = (mw_labels){table->n_columns, text};
    return MW_OK;
}

mw_status mw_name_columns(mw_run *run, mw_column_list columns, mw_labels *names)
{
    const char **text;
    MW_NEW_UNSET(run, text, columns.count);
    for (size_t j = 0; j < columns.count; j++)
        text[j] = columns.column[j]->name;
    *names = (mw_labels){columns.count, text};
    return MW_OK;
}

mw_status mw_look_up_column(mw_run *run, const mw_data *data, const char *name,
                            const mw_column **column)
{
    const mw_table *table = &data->table;
    *column = mw_table_find_column(table, name);
    if (*column)
        return MW_OK;
    for (size_t j = 0; j < table->n_columns; j++) {
        if (!mw_same_ignoring_case(table->columns[j].name, name))
            continue;
        if (*column)
            return mw_fail(
                run, MW_BAD_USAGE,
                "\"%.200s\" could be the column \"%.200s\" or \"%.200s\" of %s. Give its "
                "exact letter case",
                name, (*column)->name, table->columns[j].name, mw_source_name(data));
        *column = &table->columns[j];
    }
    return MW_OK;
}

mw_status mw_find_column(mw_run *run, const mw_data *data, const char *option, const char *name,
                         const mw_column **column)
{
    MW_TRY(mw_look_up_column(run, data, name, column));
    if (*column)
        return MW_OK;
    mw_labels names;
    char hint[MW_HINT_SIZE];
    MW_TRY(list_names(run, &data->table, &names));
    return mw_fail(run, MW_BAD_USAGE, "--%s: %s has no column \"%.200s\". %s", option,
                   mw_source_name(data), name, mw_suggest(name, names, hint));
}

mw_status mw_find_fitted_columns(mw_run *run, const mw_data *data, mw_labels expected,
                                 mw_column_list *columns)
{
    mw_labels names;
    int32_t *positions;
    MW_TRY(list_names(run, &data->table, &names));
    MW_TRY(mw_match_labels(run, expected, names, &positions));
    columns->count = expected.count;
    MW_NEW(run, columns->column, expected.count);
    for (size_t j = 0; j < expected.count; j++) {
        if (positions[j] != MW_MISSING_CODE)
            columns->column[j] = &data->table.columns[positions[j]];
        else
            MW_TRY(mw_look_up_column(run, data, expected.text[j], &columns->column[j]));
        if (!columns->column[j])
            return mw_fail(run, MW_BAD_DATA,
                           "%s has no column \"%.200s\", which the model was fitted to. Add it, or "
                           "rename the column that holds it",
                           mw_source_name(data), expected.text[j]);
    }
    return MW_OK;
}

typedef struct column_set {
    const mw_data *data;
    const char *option;
    bool *is_listed;
    mw_column_list *list;
} column_set;

static void include(column_set *set, const mw_column *column)
{
    bool *is_listed = &set->is_listed[column - set->data->table.columns];
    if (!*is_listed)
        set->list->column[set->list->count++] = column;
    *is_listed = true;
}

static mw_status include_matches(mw_run *run, column_set *set, const char *pattern)
{
    const mw_table *table = &set->data->table;
    size_t n_matches = 0;
    for (size_t j = 0; j < table->n_columns; j++)
        if (mw_matches_pattern(pattern, table->columns[j].name)) {
            include(set, &table->columns[j]);
            n_matches++;
        }
    if (n_matches == 0)
        return mw_fail(run, MW_BAD_USAGE, "--%s: no column of %s matches \"%.200s\"", set->option,
                       mw_source_name(set->data), pattern);
    return MW_OK;
}

/* A name that looks like a range or a pattern means its own column first. */
static mw_status include_item(mw_run *run, column_set *set, const char *item)
{
    const mw_column *first, *last;
    MW_TRY(mw_look_up_column(run, set->data, item, &first));
    if (!first && strchr(item, '*'))
        return include_matches(run, set, item);
    mw_labels ends;
    MW_TRY(mw_split(run, item, ':', &ends));
    const bool is_range = !first && ends.count == 2;
    MW_TRY(mw_find_column(run, set->data, set->option, is_range ? ends.text[0] : item, &first));
    MW_TRY(mw_find_column(run, set->data, set->option, is_range ? ends.text[1] : item, &last));
    for (const mw_column *column = MW_MIN(first, last); column <= MW_MAX(first, last); column++)
        include(set, column);
    return MW_OK;
}

mw_status mw_find_columns(mw_run *run, const mw_data *data, const char *option, const char *list,
                          mw_column_list *columns)
{
    *columns = (mw_column_list){0};
    if (!list)
        return MW_OK;
    column_set set = {data, option, .list = columns};
    mw_labels items = {1, &list};
    MW_NEW(run, columns->column, data->table.n_columns);
    MW_NEW(run, set.is_listed, data->table.n_columns);
    if (!mw_table_find_column(&data->table, list))
        MW_TRY(mw_split(run, list, ',', &items));
    for (size_t i = 0; i < items.count; i++)
        MW_TRY(include_item(run, &set, items.text[i]));
    return MW_OK;
}
