#include "methods/clustering/objects/traits.h"

#include "core/dictionary.h"
#include "core/result.h"

#include <math.h>

mw_status mw_find_row_objects(mw_run *run, const mw_data *data, const mw_column *key,
                              mw_labels objects, int32_t **object_of_row)
{
    mw_factor factor;
    int32_t *object_of_level;
    MW_TRY(mw_column_as_factor(run, data, key, &factor));
    MW_TRY(mw_match_labels(run, factor.levels, objects, &object_of_level));
    MW_NEW_UNSET(run, *object_of_row, data->table.n_rows);
    for (size_t row = 0; row < data->table.n_rows; row++) {
        const int32_t level = factor.codes[row];
        (*object_of_row)[row] = level == MW_MISSING_CODE ? level : object_of_level[level];
    }
    return MW_OK;
}

/* The cell's number, or else its code; NaN if it is empty. */
static double content_of(const mw_column *column, size_t row)
{
    if (column->numbers)
        return mw_number_at(column, row);
    return column->codes[row] == MW_MISSING_CODE ? NAN : (double)column->codes[row];
}

/* Returns false if an object has two contents. */
static bool collect(const mw_column *column, size_t n_rows, const int32_t *object_of_row,
                    size_t n_objects, double *contents)
{
    for (size_t i = 0; i < n_objects; i++)
        contents[i] = NAN;
    for (size_t row = 0; row < n_rows; row++) {
        const int32_t object = object_of_row[row];
        const double content = content_of(column, row);
        if (object == MW_MISSING_CODE || isnan(content))
            continue;
        if (!isnan(contents[object]) && contents[object] != content)
            return false;
        contents[object] = content;
    }
    return true;
}

static mw_status add_trait(mw_run *run, const mw_column *column, const double *contents,
                           size_t n_objects, mw_traits *traits)
{
    mw_column trait = {column->name, contents, 1, .doubt = column->doubt};
    if (!column->numbers) {
        int32_t *codes;
        MW_NEW(run, codes, n_objects);
        for (size_t i = 0; i < n_objects; i++)
            codes[i] = isnan(contents[i]) ? MW_MISSING_CODE : (int32_t)contents[i];
        trait = (mw_column){column->name, .codes = codes, .levels = column->levels};
    }
    MW_RESIZE(run, traits->columns, traits->count + 1);
    traits->columns[traits->count++] = trait;
    return MW_OK;
}

mw_status mw_gather_traits(mw_run *run, const mw_data *data, mw_column_list columns,
                           const int32_t *object_of_row, size_t n_objects, mw_traits *traits)
{
    for (size_t j = 0; j < columns.count; j++) {
        double *contents;
        MW_NEW_UNSET(run, contents, n_objects);
        if (collect(columns.column[j], data->table.n_rows, object_of_row, n_objects, contents))
            MW_TRY(add_trait(run, columns.column[j], contents, n_objects, traits));
    }
    return MW_OK;
}

static mw_status check_coverage(mw_run *run, const mw_data *info, const mw_column *key,
                                const int32_t *object_of_row, size_t n_objects)
{
    bool *is_listed;
    size_t n_listed = 0;
    MW_NEW(run, is_listed, n_objects);
    for (size_t row = 0; row < info->table.n_rows; row++) {
        if (object_of_row[row] == MW_MISSING_CODE)
            continue;
        if (is_listed[object_of_row[row]])
            return mw_fail_at_cell(run, info, key, row,
                                   "is listed twice. Keep one row for each object");
        is_listed[object_of_row[row]] = true;
        n_listed++;
    }
    if (n_listed == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s names none of the objects. Put their labels in its first column",
                       mw_source_name(info));
    if (n_listed == n_objects)
        return MW_OK;
    return mw_warn(run, "The rows of %s cover only %zu of the %zu objects.", mw_source_name(info),
                   n_listed, n_objects);
}

mw_status mw_read_info(mw_run *run, const mw_data *info, mw_labels objects, mw_traits *traits)
{
    if (!info)
        return MW_OK;
    if (info->kind != MW_TABLE || info->table.n_columns == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "--info is no table. Give one with the objects' labels in its first column");
    const mw_table *table = &info->table;
    const mw_column *key = table->columns;
    mw_column_list columns = {0};
    int32_t *object_of_row;
    if (table->row_names.count > 0) {
        key = NULL;
        MW_TRY(mw_match_labels(run, table->row_names, objects, &object_of_row));
    } else {
        MW_TRY(mw_find_row_objects(run, info, key, objects, &object_of_row));
    }
    MW_TRY(check_coverage(run, info, table->columns, object_of_row, objects.count));
    MW_NEW(run, columns.column, table->n_columns);
    for (size_t j = key ? 1 : 0; j < table->n_columns; j++)
        columns.column[columns.count++] = &table->columns[j];
    return mw_gather_traits(run, info, columns, object_of_row, objects.count, traits);
}
