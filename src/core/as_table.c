/* Matrices, dense or sparse, seen as tables. */
#include "core/frame.h"
#include "core/text.h"

static mw_status view_matrix(mw_run *run, const mw_array *array, mw_table *table)
{
    const size_t n_columns = array->n_modes == 2 ? array->extent[1] : 1;
    mw_labels names = array->n_modes == 2 ? array->labels[1] : (mw_labels){0};
    if (names.count == 0)
        MW_TRY(mw_numbered_labels(run, "", n_columns, &names));
    mw_column *columns;
    MW_NEW(run, columns, n_columns);
    for (size_t j = 0; j < n_columns; j++)
        columns[j] = (mw_column){.name = names.text[j],
                                 .numbers = array->values + (ptrdiff_t)j * array->stride[1],
                                 .stride = array->stride[0]};
    *table = (mw_table){array->extent[0], n_columns, columns, .row_names = array->labels[0]};
    return MW_OK;
}

static mw_status fill_in_zeros(mw_run *run, const mw_sparse *sparse, mw_array *array)
{
    double *values;
    MW_NEW(run, values, mw_times(sparse->n_rows, sparse->n_columns));
    for (size_t i = 0; i < sparse->n_rows; i++)
        for (int64_t at = sparse->row_start[i]; at < sparse->row_start[i + 1]; at++)
            values[i * sparse->n_columns + (size_t)sparse->column[at]] += sparse->values[at];
    *array = (mw_array){.n_modes = 2,
                        .extent = {sparse->n_rows, sparse->n_columns},
                        .stride = {(ptrdiff_t)sparse->n_columns, 1},
                        .values = values,
                        .labels = {sparse->row_names, sparse->column_names}};
    return MW_OK;
}

mw_status mw_as_table(mw_run *run, const mw_data *data, const mw_data **table)
{
    *table = data;
    if (data->kind == MW_TABLE)
        return MW_OK;
    if (data->kind == MW_GRAPH)
        return mw_fail(run, MW_BAD_DATA, "%s is a graph, but this method needs a table",
                       mw_source_name(data));
    mw_array array = data->array;
    if (data->kind == MW_SPARSE)
        MW_TRY(fill_in_zeros(run, &data->sparse, &array));
    if (array.n_modes > 2)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %d modes, but this method needs a table of rows and columns. Give "
                       "one slice, or choose a method for multiway data",
                       mw_source_name(data), array.n_modes);
    mw_data *view;
    MW_NEW(run, view, 1);
    *view = (mw_data){.kind = MW_TABLE, .source = data->source};
    *table = view;
    return view_matrix(run, &array, &view->table);
}

mw_status mw_require_cells(mw_run *run, const mw_data *data)
{
    if (data->table.n_rows == 0 || data->table.n_columns == 0)
        return mw_fail(run, MW_BAD_DATA, "%s has no %s, so there is nothing to analyse",
                       mw_source_name(data), data->table.n_rows == 0 ? "rows of data" : "columns");
    if (data->table.n_rows > INT32_MAX)
        return mw_fail(run, MW_BAD_DATA, "%s has more rows than the limit of %d. Analyse a sample",
                       mw_source_name(data), INT32_MAX);
    return MW_OK;
}
