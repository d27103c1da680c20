#include "methods/scaling/stress/input.h"

#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/roles.h"
#include "core/text.h"

#include <math.h>

/* A triangle without its diagonal is one row or column short. */
static bool is_about_square(size_t n_rows, size_t n_columns)
{
    return MW_MAX(n_rows, n_columns) <= MW_MIN(n_rows, n_columns) + 1;
}

/* Whether most of the names are among the labels, or the reverse. Numbers may match by chance. */
static mw_status are_named_alike(mw_run *run, mw_labels names, mw_labels labels, bool *alike)
{
    int32_t *places = NULL;
    size_t n_named = 0;
    MW_TRY(mw_match_labels(run, names, labels, &places));
    for (size_t j = 0; j < names.count; j++)
        n_named += places[j] != MW_MISSING_CODE && !mw_parse_number(names.text[j], &(double){0});
    *alike = n_named > 1 && 2 * n_named > MW_MIN(names.count, labels.count);
    return MW_OK;
}

mw_status mw_find_naming_column(mw_run *run, const mw_data *data, mw_labels names,
                                const mw_column **column)
{
    bool alike = false;
    *column = NULL;
    for (size_t j = 0; j < data->table.n_columns && !alike; j++) {
        MW_TRY(are_named_alike(run, names, data->table.columns[j].levels, &alike));
        *column = alike ? &data->table.columns[j] : NULL;
    }
    return MW_OK;
}

static mw_status names_its_rows(mw_run *run, const mw_data *data, mw_column_list numeric,
                                bool *names_rows)
{
    mw_labels names;
    const mw_column *naming;
    MW_TRY(mw_name_columns(run, numeric, &names));
    MW_TRY(are_named_alike(run, names, data->table.row_names, names_rows));
    MW_TRY(mw_find_naming_column(run, data, names, &naming));
    *names_rows |= naming != NULL;
    return MW_OK;
}

/* Symmetry about a constant diagonal, as in a matrix that has lost some rows or columns. Ratings
 * can have it by chance, so small whole numbers do not count. */
static bool has_symmetric_corner(mw_column_list numeric, size_t n_rows)
{
    const size_t size = MW_MIN(MW_MIN(numeric.count, n_rows), 8);
    bool is_symmetric = size > 3, varies = false;
    for (size_t j = 0; j < size; j++)
        is_symmetric &= numeric.column[j]->numbers != NULL;
    for (size_t i = 0; i < size && is_symmetric; i++)
        for (size_t j = 0; j <= i; j++) {
            const double cell = mw_number_at(numeric.column[j], i);
            const double first = mw_number_at(numeric.column[0], 0);
            is_symmetric &= cell == (i == j ? first : mw_number_at(numeric.column[i], j));
            varies |= cell != round(cell) || fabs(cell - first) > 6;
        }
    return is_symmetric && varies;
}

/* Two columns that could label pairs: they repeat mostly the same labels, which if they are numbers
 * are whole, and too many to be the answers on a rating scale. */
static mw_status are_pair_keys(mw_run *run, const mw_data *data, const mw_column *const *keys,
                               bool *are_keys)
{
    const size_t n_rows = data->table.n_rows;
    mw_factor a, b;
    int32_t *places = NULL;
    size_t n_shared = 0;
    MW_TRY(mw_column_as_factor(run, data, keys[0], &a));
    MW_TRY(mw_column_as_factor(run, data, keys[1], &b));
    MW_TRY(mw_match_labels(run, a.levels, b.levels, &places));
    for (size_t level = 0; level < a.levels.count; level++)
        n_shared += places[level] != MW_MISSING_CODE;
    *are_keys = 2 * n_shared >= MW_MIN(a.levels.count, b.levels.count) && a.levels.count < n_rows;
    for (size_t i = 0; i < n_rows && keys[0]->numbers; i++)
        *are_keys &= mw_number_at(keys[0], i) == round(mw_number_at(keys[0], i)) &&
                     n_rows <= a.levels.count * b.levels.count;
    return MW_OK;
}

static mw_status lists_pairs(mw_run *run, const mw_data *data, mw_column_list columns, bool *lists)
{
    bool has_shape;
    MW_TRY(mw_lists_pairs(run, data, &has_shape));
    for (size_t j = 0; has_shape && !*lists && j + 2 < columns.count; j++)
        MW_TRY(are_pair_keys(run, data, columns.column + j, lists));
    return MW_OK;
}

static mw_status table_holds_cases(mw_run *run, const mw_data *data, bool *holds_cases)
{
    mw_column_list columns, numeric = {0};
    bool is_id = false, is_list = false, names_rows = false;
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(mw_list_long_columns(run, data, &columns));
    MW_TRY(lists_pairs(run, data, columns, &is_list));
    if (run->common->columns)
        MW_TRY(mw_find_columns(run, data, "columns", run->common->columns, &columns));
    if (columns.count > 0)
        MW_TRY(mw_is_numeric_id(run, data, columns.column[0], &is_id));
    MW_NEW(run, numeric.column, columns.count);
    for (size_t j = is_id; j < columns.count; j++) {
        bool holds_values;
        MW_TRY(mw_holds_values(run, data, columns.column[j], false, &holds_values));
        if (holds_values)
            numeric.column[numeric.count++] = columns.column[j];
    }
    MW_TRY(names_its_rows(run, data, numeric, &names_rows));
    *holds_cases = !is_list && !names_rows && !is_about_square(data->table.n_rows, numeric.count) &&
                   !has_symmetric_corner(numeric, data->table.n_rows);
    return MW_OK;
}

mw_status mw_holds_cases(mw_run *run, const mw_data *data, bool *holds_cases)
{
    const mw_common_options *common = run->common;
    *holds_cases = false;
    if (common->proximity != MW_PROXIMITY_UNSAID || common->modes || common->value)
        return MW_OK;
    if (data->kind == MW_TABLE)
        return table_holds_cases(run, data, holds_cases);
    *holds_cases = data->kind == MW_ARRAY && data->array.n_modes == 2 &&
                   !is_about_square(data->array.extent[0], data->array.extent[1]);
    return MW_OK;
}

mw_status mw_read_proximities_as(mw_run *run, const mw_common_options *common, const mw_data *data,
                                 const mw_proximity_rules *rules, mw_proximities *p)
{
    const mw_common_options *own = run->common;
    run->common = common;
    const mw_status status = mw_read_proximities(run, data, rules, p);
    run->common = own;
    return status;
}
