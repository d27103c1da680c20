#include "inspection.h"

#include "core/dictionary.h"
#include "core/proximities.h"
#include "core/result.h"

#include <math.h>
#include <string.h>

/* Reads the data as a method would that takes both tables and arrays. */
static mw_status cast_roles(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    const mw_tensor_rules rules = {.keeps_missing = true};
    bool is_multiway = false;
    MW_TRY(mw_is_multiway(run, data, &rules, &is_multiway));
    if (!is_multiway)
        return mw_read_frame(run, data,
                             &(mw_frame_rules){.no_variables_needed = true, .no_labels = true},
                             &(mw_frame){0});
    mw_tensor tensor;
    const char *shape = "";
    MW_TRY(mw_read_tensor(run, data, &rules, &tensor));
    for (int m = 0; m < tensor.n_modes; m++)
        MW_TRY(mw_format(run, &shape, "%s%s%zu (%s)", shape, m ? " x " : "", tensor.extent[m],
                         tensor.modes[m].name));
    return mw_add_finding(run, "an array of %s, with %zu missing cell%s", shape, tensor.n_missing,
                          mw_plural(tensor.n_missing));
}

static mw_status find_proximities(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    const mw_proximity_rules rules = {
        .takes_stack = true, .takes_asymmetry = true, .needs_no_kind = true};
    mw_proximities p;
    MW_TRY(mw_read_proximities(run, data, &rules, &p));
    return mw_add_finding(run, "%s between %zu objects, from %zu source%s, with %zu missing",
                          p.kind == MW_SIMILARITY ? "similarities" : "proximities", p.n_objects,
                          p.n_sources, mw_plural(p.n_sources), p.n_missing);
}

const mw_action inspection_action = {
    .work = cast_roles,
    .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY | MW_TAKES_PROXIMITIES | MW_TAKES_DOCUMENTS,
    .abilities = MW_HANDLES_MISSING | MW_HAS_GROUP | MW_HAS_TARGET | MW_HAS_SAMPLING_WEIGHTS,
    .options_size = sizeof(mw_common_options)};

static void add_text(json_t *found, const char *list, const char *text)
{
    json_array_append_new(json_object_get(found, list), json_string(text));
}

static json_t *describe_cell(const mw_column *column, size_t row)
{
    if (column->codes && (!column->numbers || isnan(mw_number_at(column, row))))
        return column->codes[row] == MW_MISSING_CODE
                   ? json_null()
                   : json_string(column->levels.text[column->codes[row]]);
    const double number = mw_number_at(column, row);
    if (isinf(number))
        return json_string(number > 0 ? "Inf" : "-Inf");
    return isnan(number) ? json_null() : json_real(number);
}

static json_t *describe_column(const mw_column *column, size_t n_rows, size_t n_shown)
{
    size_t n_missing = 0;
    for (size_t row = 0; row < n_rows; row++)
        n_missing += column->codes ? column->codes[row] == MW_MISSING_CODE
                                   : isnan(mw_number_at(column, row));
    json_t *cells = json_array(), *labels = column->numbers && column->codes ? json_array() : NULL;
    for (size_t row = 0; row < MW_MIN(n_rows, n_shown); row++) {
        json_array_append_new(cells, describe_cell(column, row));
        if (labels)
            json_array_append_new(
                labels,
                describe_cell(&(mw_column){.codes = column->codes, .levels = column->levels}, row));
    }
    return json_pack("{ss ss ss sI so so*}", "name", column->name, "type",
                     column->numbers ? "number" : "text", "role", "", "missing",
                     (json_int_t)n_missing, "first", cells, "first_as_labels", labels);
}

static mw_status enter_roles(mw_run *run, const mw_result *result, const mw_table *table,
                             json_t *found)
{
    for (const mw_role *role = result->roles; role < result->roles + result->n_roles; role++) {
        mw_column_list columns;
        MW_TRY(mw_find_fitted_columns(run, &(mw_data){.table = *table}, role->columns, &columns));
        for (size_t i = 0; i < columns.count; i++)
            json_object_set_new(json_array_get(json_object_get(found, "columns"),
                                               (size_t)(columns.column[i] - table->columns)),
                                "role", json_string(role->name));
    }
    return MW_OK;
}

/* Only the first reading counts for roles and problems: the second is a mere possibility. */
static mw_status try_readings(mw_run *run, const mw_data *data, mw_common_options options,
                              json_t *found)
{
    mw_method method = {.name = "inspect", .fit = inspection_action};
    mw_result *result = NULL;
    mw_error error;
    mw_status status = mw_fit(&method, data, &options, NULL, &result, &error);
    if (status == MW_BAD_USAGE)
        return mw_fail(run, status, "%s", error.message);
    if (!result)
        add_text(found, "problems", error.message);
    status =
        result && data->kind == MW_TABLE ? enter_roles(run, result, &data->table, found) : MW_OK;
    if (result && result->findings.count > 0)
        add_text(found, "readings", result->findings.text[0]);
    mw_result_free(result);
    method.fit.work = find_proximities;
    if (mw_fit(&method, data, &options, NULL, &result, &error) == MW_OK)
        add_text(found, "readings", result->findings.text[0]);
    mw_result_free(result);
    return status;
}

/* Doubts are listed and then set aside, so that the roles can be shown all the same. */
static mw_status inspect_table(mw_run *run, const mw_data *data, const mw_common_options *options,
                               size_t n_rows_shown, json_t *found)
{
    const mw_table *table = &data->table;
    mw_column *columns;
    MW_NEW(run, columns, table->n_columns);
    json_object_set_new(found, "rows", json_integer((json_int_t)table->n_rows));
    for (size_t c = 0; c < table->n_columns; c++) {
        json_array_append_new(json_object_get(found, "columns"),
                              describe_column(&table->columns[c], table->n_rows, n_rows_shown));
        if (table->columns[c].doubt)
            add_text(found, "problems", table->columns[c].doubt);
        columns[c] = table->columns[c];
        columns[c].doubt = NULL;
    }
    mw_data trusted = *data;
    trusted.table.columns = columns;
    return try_readings(run, &trusted, *options, found);
}

static mw_status describe_other(mw_run *run, const mw_data *data, json_t *found)
{
    const char *text = NULL;
    MW_TRY(data->kind == MW_GRAPH ? mw_format(run, &text, "a graph of %zu vertices and %zu edges",
                                              data->graph.n_vertices, data->graph.n_edges)
                                  : mw_format(run, &text, "a sparse matrix of %zu x %zu",
                                              data->sparse.n_rows, data->sparse.n_columns));
    add_text(found, "readings", text);
    return MW_OK;
}

mw_status inspect_data(mw_run *run, const mw_data *data, const mw_common_options *options,
                       size_t n_rows_shown, json_t **found)
{
    *found =
        json_pack("{s{} s[] s[] s[] s[]}", "file", "columns", "readings", "problems", "warnings");
    const mw_values notes = mw_read_notes(data);
    for (size_t i = 0; i < notes.count; i++)
        json_object_set_new(json_object_get(*found, "file"), notes.item[i].name,
                            json_string(notes.item[i].text));
    for (size_t i = 0; i < data->warnings.count; i++)
        add_text(*found, "warnings", data->warnings.text[i]);
    if (data->kind == MW_GRAPH || data->kind == MW_SPARSE)
        return describe_other(run, data, *found);
    if (data->kind == MW_ARRAY && data->array.n_modes > 2)
        return try_readings(run, data, *options, *found);
    if (data->kind == MW_TABLE)
        return inspect_table(run, data, options, n_rows_shown, *found);
    const mw_data *table = NULL;
    MW_TRY(mw_as_table(run, data, &table));
    json_object_set_new(*found, "rows", json_integer((json_int_t)table->table.n_rows));
    for (size_t c = 0; c < table->table.n_columns; c++) {
        json_t *column =
            describe_column(&table->table.columns[c], table->table.n_rows, n_rows_shown);
        json_object_set_new(column, "role", json_string("variables"));
        json_array_append_new(json_object_get(*found, "columns"), column);
    }
    return try_readings(run, data, *options, *found);
}
