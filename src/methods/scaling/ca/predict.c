/* The saved model, and new rows as supplementary points. */
#include "core/dictionary.h"
#include "core/result.h"
#include "methods/scaling/ca/analysis.h"
#include "numeric/saved_matrix.h"

#include <math.h>

mw_status mw_save_ca_model(mw_run *run, const mw_ca_analysis *job)
{
    const mw_counts *counts = &job->counts;
    const mw_cloud *cloud = &job->solution.clouds[MW_COLUMNS];
    const size_t n_dims = job->solution.spectrum.n_kept;
    mw_subset active;
    mw_matrix masses, standard;
    MW_TRY(mw_list_points(run, cloud, counts->labels[MW_COLUMNS], MW_ACTIVE, &active));
    MW_TRY(mw_gather_points(run, active, mw_matrix_view(cloud->mass, cloud->count, 1), &masses));
    MW_TRY(mw_gather_points(run, active, mw_columns(cloud->standard, 0, n_dims), &standard));
    const mw_labels variables = {job->n_variables ? job->n_variables : counts->variables.count,
                                 counts->variables.text};
    const int32_t form = (int32_t)counts->form;
    MW_TRY(mw_add_part(run, &(mw_part){"form", MW_INT32S, .values = &form}));
    MW_TRY(mw_add_labels_part(run, "columns", active.labels));
    if (counts->form != MW_GIVEN_TABLE)
        MW_TRY(mw_add_labels_part(run, "variables", variables));
    MW_TRY(mw_add_part(run, &(mw_part){"masses", MW_DOUBLES, 1, {masses.n_rows}, masses.values}));
    MW_TRY(mw_add_part(
        run,
        &(mw_part){"singular-values", MW_DOUBLES, 1, {n_dims}, job->solution.spectrum.values}));
    return mw_add_matrix_part(run, "standard-coordinates", standard.values, standard.n_rows,
                              n_dims);
}

typedef struct model {
    mw_count_form form;
    mw_labels columns, expected;
    const double *masses, *values;
    mw_matrix standard;
} model;

static mw_status load_model(mw_run *run, model *fitted)
{
    mw_part form = {"form", MW_INT32S}, values = {"singular-values", MW_DOUBLES, 1};
    MW_TRY(mw_get_part(run, &form));
    MW_TRY(mw_get_part(run, &values));
    MW_TRY(mw_get_labels_part(run, "columns", &fitted->columns));
    const size_t n_columns = fitted->columns.count, n_dims = values.extent[0];
    mw_part masses = {"masses", MW_DOUBLES, 1, {n_columns}};
    MW_TRY(mw_get_part(run, &masses));
    MW_TRY(mw_get_matrix(run, "standard-coordinates", n_columns, n_dims, &fitted->standard));
    fitted->form = *(const uint32_t *)form.values;
    if (fitted->form > MW_INDICATORS || n_dims == 0 || n_columns == 0)
        return mw_fail_damaged_model(run, form.name);
    fitted->masses = masses.values;
    fitted->values = values.values;
    MW_TRY(mw_get_labels_part(run, fitted->form == MW_GIVEN_TABLE ? "columns" : "variables",
                              &fitted->expected));
    const bool is_sound = fitted->form != MW_CROSSED_VARIABLES || fitted->expected.count == 2;
    return is_sound ? MW_OK : mw_fail_damaged_model(run, "variables");
}

/* The new table's columns as a cloud: those that the fit lacks have no mass. */
static mw_status match_columns(mw_run *run, const model *fitted, mw_labels labels, mw_cloud *cloud)
{
    const size_t n_dims = fitted->standard.n_columns;
    int32_t *known;
    const char **unknown, *names;
    size_t n_unknown = 0;
    *cloud = (mw_cloud){labels.count};
    MW_TRY(mw_match_labels(run, labels, fitted->columns, &known));
    MW_TRY(mw_scratch_matrix(run, labels.count, n_dims + 1, &cloud->standard));
    MW_NEW(run, cloud->mass, labels.count);
    MW_NEW(run, unknown, labels.count);
    for (size_t j = 0; j < labels.count; j++) {
        if (known[j] == MW_MISSING_CODE) {
            unknown[n_unknown++] = labels.text[j];
            continue;
        }
        cloud->mass[j] = fitted->masses[known[j]];
        for (size_t k = 0; k < n_dims; k++)
            mw_row(cloud->standard, j)[k] = mw_row(fitted->standard, (size_t)known[j])[k];
        mw_row(cloud->standard, j)[n_dims] = 1;
    }
    if (n_unknown == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){n_unknown, unknown}, 10, &names));
    return mw_warn(run, "The fit has no place for %s, so the rows were placed by the rest.", names);
}

static mw_status add_map(mw_run *run, const model *fitted)
{
    const size_t n_dims = fitted->standard.n_columns;
    mw_matrix principal;
    MW_TRY(mw_scratch_copy(run, fitted->standard, &principal));
    for (size_t cell = 0; cell < principal.n_rows * n_dims; cell++)
        principal.values[cell] *= fitted->values[cell % n_dims];
    MW_TRY(mw_begin_labelled_table(run, "columns", fitted->columns));
    MW_TRY(mw_add_matrix(run, "dim", principal.values, n_dims));
    return mw_add_view(
        run, &(mw_view){.kind = "map",
                        .title = "The new rows on the fitted map",
                        .caption = "A row lies in the direction of the columns that it has more of "
                                   "than the average row.",
                        .tables = MW_LABELS_OF("rows", "columns"),
                        .settings = MW_SETTINGS(
                            {"axes", .text = "dim*"}, {"sets", .text = "New rows,Columns"},
                            {"rule-x", .text = "0"}, {"wide", .text = "true"})});
}

mw_status mw_place_new_rows(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    model fitted = {0};
    mw_counts counts;
    mw_cloud rows = {0}, columns;
    mw_subset placed;
    MW_TRY(load_model(run, &fitted));
    const size_t n_dims = fitted.standard.n_columns;
    MW_TRY(mw_read_counts(
        run, data, &(mw_count_rules){.form = fitted.form, .expected = &fitted.expected}, &counts));
    MW_TRY(match_columns(run, &fitted, counts.labels[MW_COLUMNS], &columns));
    MW_TRY(mw_place_points(run, counts.cells, MW_ROWS, &columns, &rows));
    MW_TRY(mw_measure_distances(run, counts.cells, MW_ROWS, &columns, &rows));
    MW_TRY(mw_list_points(run, &rows, counts.labels[MW_ROWS], MW_SUPPLEMENTARY, &placed));
    if (placed.labels.count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "no row of %s has a count in any column that the model was fitted to. Name "
                       "the columns and categories as in the fit",
                       counts.source);
    MW_TRY(mw_begin_coordinates(run, "components-1", &rows, placed, n_dims));
    MW_TRY(mw_begin_coordinates(run, "rows", &rows, placed, n_dims));
    MW_TRY(mw_add_qualities(run, &rows, placed, n_dims));
    MW_TRY(mw_warn_of_empty_points(run, &rows, counts.labels[MW_ROWS], MW_ROWS));
    MW_TRY(mw_add_finding(run, "%zu row%s placed on the fitted map, as supplementary points.",
                          placed.labels.count, placed.labels.count == 1 ? " was" : "s were"));
    return add_map(run, &fitted);
}
