/* The canonical discriminants: the directions in which the classes' means differ most. */
#include "core/result.h"
#include "methods/prediction/lda/report.h"

#include <math.h>

/* Rows of `directions` are discriminants on the axes, scaled to a variance of 1 within classes and
 * turned so that the last class scores higher than the first. `centre` is the means' mean. */
static mw_status find_directions(mw_run *run, const mw_lda_model *model, mw_matrix *directions,
                                 double **centre)
{
    const mw_matrix centroids = model->rule.centroids;
    const size_t n_axes = centroids.n_rows, n_classes = centroids.n_columns;
    const size_t n_terms = MW_MIN(n_axes, n_classes);
    mw_matrix between, left;
    double *values;
    MW_NEW(run, *centre, n_axes);
    MW_NEW(run, values, n_terms);
    MW_TRY(mw_scratch_matrix(run, n_classes, n_axes, &between));
    MW_TRY(mw_scratch_matrix(run, n_classes, n_terms, &left));
    MW_TRY(mw_scratch_matrix(run, n_terms, n_axes, directions));
    for (size_t a = 0; a < n_axes; a++) {
        for (size_t k = 0; k < n_classes; k++)
            (*centre)[a] += exp(model->log_priors[k]) * mw_row(centroids, a)[k];
        for (size_t k = 0; k < n_classes; k++)
            mw_row(between, k)[a] =
                exp(model->log_priors[k] / 2) * (mw_row(centroids, a)[k] - (*centre)[a]);
    }
    MW_TRY(mw_svd(run, between, left, values, *directions));
    directions->n_rows = MW_MIN(n_axes, n_classes - 1);
    for (size_t d = 0; d < directions->n_rows; d++) {
        double *direction = mw_row(*directions, d), rise = 0;
        for (size_t a = 0; a < n_axes; a++)
            rise += direction[a] * (mw_row(centroids, a)[n_classes - 1] - mw_row(centroids, a)[0]);
        for (size_t a = 0; a < n_axes; a++)
            direction[a] *= copysign(sqrt((double)model->moments.freedom), rise);
    }
    return MW_OK;
}

static mw_status plot_scores(mw_run *run, size_t n_discriminants)
{
    const mw_value color = {"color", .text = "class"};
    const mw_value title = {"x-title", .text = "First discriminant"};
    const mw_values line = MW_SETTINGS({"value", .text = "ld1"}, color, title);
    const mw_values plane =
        MW_SETTINGS({"x", .text = "ld1"}, {"y", .text = "ld2"}, color, title,
                    {"y-title", .text = "Second discriminant"}, {"labels", .text = "none"});
    return mw_add_view(run, &(mw_view){.kind = n_discriminants > 1 ? "map" : "histogram",
                                       .title = "Discriminant scores",
                                       .caption = "The cases, where the classes lie furthest "
                                                  "apart. A unit is one standard deviation within "
                                                  "classes.",
                                       .tables = MW_LABELS_OF("scores"),
                                       .settings = n_discriminants > 1 ? plane : line});
}

static mw_status add_scores(mw_run *run, const mw_lda_data *data, const mw_lda_analysis *analysis,
                            mw_matrix directions, const double *centre)
{
    const mw_lda_space *space = &analysis->space;
    mw_matrix turned, scores;
    int32_t *columns;
    MW_TRY(mw_scratch_matrix(run, directions.n_rows, space->rows.n_columns, &turned));
    MW_TRY(mw_scratch_matrix(run, space->n_cases, directions.n_rows, &scores));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, directions, space->rows, turned));
    MW_TRY(mw_lda_begin_case_table(run, "scores", data, &analysis->sample, &columns));
    mw_lda_space of_scores = *space;
    of_scores.rows = turned;
    for (size_t d = 0; d < directions.n_rows; d++) {
        const double offset = mw_dot(mw_row(directions, d), centre, directions.n_columns);
        for (size_t k = 0; k < space->n_classes; k++)
            mw_row(turned, d)[mw_lda_means_column(space) + k] -= offset;
    }
    for (size_t i = 0; i < space->n_cases; i++)
        mw_lda_locate(&of_scores, (size_t)columns[i], mw_row(scores, i));
    MW_TRY(mw_add_matrix(run, "ld", scores.values, scores.n_columns));
    return plot_scores(run, directions.n_rows);
}

static mw_status add_coefficients(mw_run *run, const mw_lda_model *model, mw_labels names,
                                  mw_matrix directions)
{
    mw_matrix raw, standardised;
    MW_TRY(mw_scratch_matrix(run, names.count, directions.n_rows, &raw));
    MW_TRY(mw_scratch_matrix(run, names.count, directions.n_rows, &standardised));
    mw_multiply(MW_AT_BT, model->rule.transform, directions, raw);
    for (size_t v = 0; v < names.count; v++) {
        const double variance =
            mw_row(model->moments.within, v)[v] / (double)model->moments.freedom;
        for (size_t d = 0; d < directions.n_rows; d++) {
            mw_row(standardised, v)[d] = mw_row(raw, v)[d] * sqrt(variance);
            mw_row(raw, v)[d] /= model->scales[v];
        }
    }
    MW_TRY(mw_begin_labelled_table(run, "coefficients", names));
    MW_TRY(mw_add_matrix(run, "ld", raw.values, directions.n_rows));
    MW_TRY(mw_add_matrix(run, "standardised", standardised.values, directions.n_rows));
    size_t weightiest = 0;
    for (size_t v = 1; v < names.count; v++)
        if (fabs(mw_row(standardised, v)[0]) > fabs(mw_row(standardised, weightiest)[0]))
            weightiest = v;
    if (names.count > 1)
        MW_TRY(mw_add_finding(run, "%.100s weighs most in the first discriminant.",
                              names.text[weightiest]));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Weights in the first discriminant",
                        .caption = "For one standard deviation of each variable within classes. "
                                   "Correlated variables share their weight.",
                        .tables = MW_LABELS_OF("coefficients"),
                        .settings = MW_SETTINGS({"value", .text = "standardised1"},
                                                {"sort", .text = "magnitude"},
                                                {"x-title", .text = "Standardised coefficient"})});
}

static mw_status add_functions(mw_run *run, const mw_lda_model *model, mw_labels names,
                               mw_labels classes)
{
    const char **terms;
    double *values;
    MW_NEW(run, terms, names.count + 1);
    MW_NEW(run, values, names.count + 1);
    terms[0] = "(constant)";
    for (size_t v = 0; v < names.count; v++)
        terms[v + 1] = names.text[v];
    MW_TRY(mw_begin_labelled_table(run, "functions", (mw_labels){names.count + 1, terms}));
    for (size_t k = 0; k < classes.count; k++) {
        for (size_t v = 0; v < names.count; v++)
            values[v + 1] = mw_row(model->rule.weights, k)[v] / model->scales[v];
        values[0] = model->log_priors[k] + model->rule.constants[k] -
                    mw_dot(values + 1, model->centres, names.count);
        MW_TRY(mw_add_column(run, classes.text[k], values, 1));
    }
    return MW_OK;
}

mw_status mw_lda_add_discriminants(mw_run *run, const mw_lda_data *data,
                                   const mw_lda_analysis *analysis)
{
    const mw_lda_model *model = &analysis->model;
    mw_matrix directions;
    double *centre;
    mw_labels names;
    MW_TRY(mw_lda_name_items(run, data->cases.names, model->variables, &names));
    MW_TRY(find_directions(run, model, &directions, &centre));
    MW_TRY(add_scores(run, data, analysis, directions, centre));
    MW_TRY(add_coefficients(run, model, names, directions));
    return add_functions(run, model, names, data->classes.labels);
}
