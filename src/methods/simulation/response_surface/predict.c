/* The saved surfaces, and their values at new settings. */
#include "core/result.h"
#include "methods/simulation/response_surface/solution.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* The columns of the part `errors`. */
enum { NEW_RUN_VARIANCE, DEGREES_OF_FREEDOM, N_ERRORS };

typedef struct saved_surfaces {
    mw_labels variables, targets;
    size_t n_terms;
    const mw_level_pair *levels;
    const mw_term *terms;
    const double *logged, *coefficients, *roots, *errors, *ranges;
} saved_surfaces;

static mw_status save_responses(mw_run *run, const mw_surface_solution *solution)
{
    const size_t count = solution->experiment.n_responses;
    const size_t n_terms = solution->experiment.term_names.count;
    const char **targets;
    double *logged, *coefficients, *roots, *errors;
    MW_NEW(run, targets, count);
    MW_NEW(run, logged, count);
    MW_NEW(run, coefficients, count * n_terms);
    MW_NEW(run, roots, count * n_terms * n_terms);
    MW_NEW(run, errors, count * N_ERRORS);
    for (size_t r = 0; r < count; r++) {
        const mw_surface *surface = &solution->surfaces[r];
        const double sd = surface->residual_sd;
        targets[r] = surface->response->name;
        logged[r] = surface->response->is_logged;
        errors[r * N_ERRORS + NEW_RUN_VARIANCE] = sd * sd * (1 + surface->theta * surface->theta);
        errors[r * N_ERRORS + DEGREES_OF_FREEDOM] =
            (double)(surface->summary.n_runs - surface->selection.n_kept);
        for (size_t t = 0; t < n_terms; t++) {
            coefficients[r * n_terms + t] = surface->coefficients[t];
            mw_add_multiple(sd, mw_row(surface->root, t), roots + (r * n_terms + t) * n_terms,
                            surface->root.n_columns);
        }
    }
    MW_TRY(mw_add_labels_part(run, "targets", (mw_labels){count, targets}));
    MW_TRY(mw_add_matrix_part(run, "logged", logged, count, 1));
    MW_TRY(mw_add_matrix_part(run, "coefficients", coefficients, count, n_terms));
    MW_TRY(mw_add_matrix_part(run, "roots", roots, count * n_terms, n_terms));
    return mw_add_matrix_part(run, "errors", errors, count, N_ERRORS);
}

mw_status mw_save_surfaces(mw_run *run, const mw_surface_solution *solution)
{
    const mw_experiment *experiment = &solution->experiment;
    const char **levels;
    double *ranges;
    MW_NEW(run, levels, 2 * experiment->variables.count);
    MW_NEW(run, ranges, 2 * experiment->variables.count);
    for (size_t j = 0; j < experiment->variables.count; j++) {
        levels[2 * j] = experiment->levels[j].label[0];
        levels[2 * j + 1] = experiment->levels[j].label[1];
        ranges[2 * j] = experiment->low[j + 1];
        ranges[2 * j + 1] = experiment->high[j + 1];
    }
    MW_TRY(mw_add_labels_part(run, "variables", experiment->variables));
    MW_TRY(mw_add_labels_part(run, "levels", (mw_labels){2 * experiment->variables.count, levels}));
    MW_TRY(mw_add_matrix_part(run, "ranges", ranges, experiment->variables.count, 2));
    MW_TRY(mw_add_part(
        run,
        &(mw_part){"terms", MW_INT32S, 2, {experiment->term_names.count, 2}, experiment->terms}));
    return save_responses(run, solution);
}

static mw_status get_matrix(mw_run *run, const char *name, size_t n_rows, size_t n_columns,
                            const double **values)
{
    mw_part part = {name, MW_DOUBLES, 2, {n_rows, n_columns}};
    MW_TRY(mw_get_part(run, &part));
    *values = part.values;
    return MW_OK;
}

static mw_status load_levels(mw_run *run, saved_surfaces *model)
{
    mw_labels labels;
    mw_level_pair *levels;
    MW_TRY(mw_get_labels_part(run, "levels", &labels));
    if (labels.count != 2 * model->variables.count)
        return mw_fail_damaged_model(run, "levels");
    MW_NEW(run, levels, model->variables.count);
    for (size_t i = 0; i < labels.count; i++)
        levels[i / 2].label[i % 2] = labels.text[i];
    model->levels = levels;
    return MW_OK;
}

static mw_status load(mw_run *run, saved_surfaces *model)
{
    if (mw_result_find_table(run->fitted, "design"))
        return mw_fail(run, MW_BAD_USAGE,
                       "this result holds a design, and no model. Fit one to the runs' results");
    mw_part terms = {"terms", MW_INT32S, 2, {0, 2}};
    MW_TRY(mw_get_labels_part(run, "variables", &model->variables));
    MW_TRY(mw_get_labels_part(run, "targets", &model->targets));
    MW_TRY(load_levels(run, model));
    MW_TRY(mw_get_part(run, &terms));
    const size_t count = model->targets.count, n_terms = model->n_terms = terms.extent[0];
    model->terms = terms.values;
    for (size_t t = 0; t < n_terms; t++)
        if ((size_t)model->terms[t].first > model->variables.count ||
            (size_t)model->terms[t].second > model->variables.count)
            return mw_fail_damaged_model(run, "terms");
    MW_TRY(get_matrix(run, "logged", count, 1, &model->logged));
    MW_TRY(get_matrix(run, "coefficients", count, n_terms, &model->coefficients));
    MW_TRY(get_matrix(run, "roots", count * n_terms, n_terms, &model->roots));
    MW_TRY(get_matrix(run, "ranges", model->variables.count, 2, &model->ranges));
    return get_matrix(run, "errors", count, N_ERRORS, &model->errors);
}

/* The rows of `outcome` are the prediction and the two ends of its interval. */
static mw_status predict_response(mw_run *run, const saved_surfaces *model, const mw_frame *frame,
                                  size_t response, mw_matrix outcome)
{
    const size_t n_terms = model->n_terms;
    const double *errors = model->errors + response * N_ERRORS;
    const double quantile = gsl_cdf_tdist_Qinv(0.025, errors[DEGREES_OF_FREEDOM]);
    const mw_matrix root =
        mw_matrix_view(model->roots + response * n_terms * n_terms, n_terms, n_terms);
    double *point, *terms, *whitened;
    MW_NEW(run, point, 1 + frame->n_variables);
    MW_NEW(run, terms, n_terms);
    MW_NEW(run, whitened, n_terms);
    point[0] = 1;
    for (size_t i = 0; i < frame->n_rows; i++) {
        for (size_t j = 0; j < frame->n_variables; j++)
            point[1 + j] = mw_number_at(&frame->variables[j], i);
        mw_evaluate_terms(model->terms, n_terms, point, terms);
        mw_multiply(MW_A_B, mw_matrix_view(terms, 1, n_terms), root,
                    mw_matrix_view(whitened, 1, n_terms));
        const double value = mw_dot(terms, model->coefficients + response * n_terms, n_terms);
        const double reach =
            quantile * sqrt(mw_dot(whitened, whitened, n_terms) + errors[NEW_RUN_VARIANCE]);
        const double ends[] = {value, value - reach, value + reach};
        for (size_t end = 0; end < MW_COUNT(ends); end++)
            mw_row(outcome, end)[i] = mw_unlog(model->logged[response] != 0, ends[end]);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

static size_t count_rows_out_of_range(const saved_surfaces *model, const mw_frame *frame)
{
    size_t count = 0;
    for (size_t i = 0; i < frame->n_rows; i++) {
        bool is_outside = false;
        for (size_t j = 0; j < frame->n_variables; j++) {
            const double value = mw_number_at(&frame->variables[j], i);
            is_outside |= value < model->ranges[2 * j] || value > model->ranges[2 * j + 1];
        }
        count += is_outside;
    }
    return count;
}

mw_status mw_predict_surfaces(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    static const char *const columns[] = {"prediction", "low", "high"};
    saved_surfaces model;
    mw_coded_table table;
    mw_frame frame;
    mw_matrix outcome;
    MW_TRY(load(run, &model));
    MW_TRY(mw_code_fitted_levels(run, data, model.variables, model.levels, &table));
    MW_TRY(mw_read_frame(run, &table.data,
                         &(mw_frame_rules){.binary_words = true, .expected = &model.variables},
                         &frame));
    MW_TRY(mw_scratch_matrix(run, MW_COUNT(columns), frame.n_rows, &outcome));
    MW_TRY(mw_begin_labelled_table(run, "predictions", frame.labels));
    for (size_t r = 0; r < model.targets.count; r++) {
        MW_TRY(predict_response(run, &model, &frame, r, outcome));
        for (size_t c = 0; c < MW_COUNT(columns); c++) {
            const char *name = columns[c];
            if (r > 0)
                MW_TRY(mw_format(run, &name, "%s_%s", name, model.targets.text[r]));
            MW_TRY(mw_add_column(run, name, mw_row(outcome, c), 1));
        }
    }
    const size_t n_outside = count_rows_out_of_range(&model, &frame);
    if (n_outside > 0)
        MW_TRY(mw_warn(run,
                       "%zu row%s beyond the ranges that were run, where the surface is a guess.",
                       n_outside, n_outside == 1 ? " lies" : "s lie"));
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "histogram",
                        .title = "Predictions",
                        .caption = "How many of the new settings give each value.",
                        .tables = MW_LABELS_OF("predictions"),
                        .settings = MW_SETTINGS({"value", .text = "prediction"},
                                                {"x-title", .text = model.targets.text[0]})}));
    return mw_add_finding(run, "The column `prediction` gives the expected %s at %zu setting%s.",
                          model.targets.text[0], frame.n_rows, mw_plural(frame.n_rows));
}
