/* The tables of a fit. With several responses they are long, with a column `target`. */
#include "core/result.h"
#include "methods/simulation/response_surface/solution.h"
#include "numeric/regression.h"

#include <math.h>

/* Rows that are gathered one at a time, each for one response. */
typedef struct listing {
    size_t count;
    const char **labels, **targets;
    mw_matrix numbers;
} listing;

static mw_status begin_listing(mw_run *run, size_t most_rows, size_t n_numbers, listing *rows)
{
    *rows = (listing){0};
    MW_NEW_UNSET(run, rows->labels, most_rows);
    MW_NEW_UNSET(run, rows->targets, most_rows);
    return mw_scratch_matrix(run, most_rows, n_numbers, &rows->numbers);
}

static void list_row(listing *rows, const char *label, const mw_surface *surface,
                     const double *numbers)
{
    rows->labels[rows->count] = label;
    rows->targets[rows->count] = surface->response->name;
    for (size_t j = 0; j < rows->numbers.n_columns; j++)
        mw_row(rows->numbers, rows->count)[j] = numbers[j];
    rows->count++;
}

static bool is_empty_column(const listing *rows, size_t column)
{
    for (size_t i = 0; i < rows->count; i++)
        if (!isnan(mw_row(rows->numbers, i)[column]))
            return false;
    return true;
}

/* A column that applies to no row is left out. */
static mw_status add_numbers(mw_run *run, const listing *rows, mw_labels names)
{
    for (size_t j = 0; j < names.count; j++)
        if (!is_empty_column(rows, j))
            MW_TRY(mw_add_column_with_gaps(run, names.text[j], rows->numbers.values + j,
                                           (ptrdiff_t)rows->numbers.stride));
    return MW_OK;
}

static mw_status begin_long_table(mw_run *run, const mw_surface_solution *solution,
                                  const char *name, const listing *rows)
{
    MW_TRY(mw_begin_labelled_table(run, name, (mw_labels){rows->count, rows->labels}));
    return solution->experiment.n_responses == 1
               ? MW_OK
               : mw_add_text_column(run, "target", NULL, (mw_labels){rows->count, rows->targets});
}

static const mw_surface *end_of_surfaces(const mw_surface_solution *solution)
{
    return solution->surfaces + solution->experiment.n_responses;
}

mw_status mw_name_model(mw_run *run, const mw_experiment *experiment, const mw_surface *surface,
                        const char **name)
{
    *name = NULL;
    for (size_t t = 1; t < experiment->term_names.count; t++)
        if (surface->selection.kept[t])
            MW_TRY(mw_format(run, name, "%s%s%s", *name ? *name : "", *name ? " + " : "",
                             experiment->term_names.text[t]));
    *name = *name ? *name : "a constant";
    return MW_OK;
}

static mw_status add_models(mw_run *run, const mw_surface_solution *solution)
{
    const mw_labels names = MW_LABELS_OF("runs", "r2", "loo_r2", "cv_r2", "cv_rmse", "ceiling",
                                         "lack_of_fit_p", "residual_sd", "group_sd", "aic");
    const char **models;
    listing rows;
    MW_NEW(run, models, solution->experiment.n_responses);
    MW_TRY(begin_listing(run, solution->experiment.n_responses, names.count, &rows));
    for (const mw_surface *s = solution->surfaces; s < end_of_surfaces(solution); s++) {
        MW_TRY(mw_name_model(run, &solution->experiment, s, &models[rows.count]));
        list_row(&rows, s->response->name, s,
                 (double[]){(double)s->summary.n_runs, s->r2, s->loo_r2, s->cv_r2, s->cv_rmse,
                            s->ceiling, s->lack_of_fit_p, s->residual_sd,
                            s->summary.n_groups > 0 ? s->theta * s->residual_sd : NAN,
                            s->selection.aic});
    }
    MW_TRY(mw_begin_labelled_table(run, "models", (mw_labels){rows.count, rows.labels}));
    MW_TRY(add_numbers(run, &rows, names));
    return mw_add_text_column(run, "terms", NULL, (mw_labels){rows.count, models});
}

/* With groups t has no exact distribution, and an exact fit has no t. */
static mw_status add_coefficients(mw_run *run, const mw_surface_solution *solution)
{
    const mw_labels terms = solution->experiment.term_names;
    const mw_labels names = MW_LABELS_OF("estimate", "standard_error", "t", "p");
    listing rows;
    MW_TRY(begin_listing(run, solution->experiment.n_responses * terms.count, names.count, &rows));
    for (const mw_surface *s = solution->surfaces; s < end_of_surfaces(solution); s++)
        for (size_t t = 0; t < terms.count; t++) {
            if (!s->selection.kept[t])
                continue;
            const double *root = mw_row(s->root, t);
            const double error = s->residual_sd * sqrt(mw_dot(root, root, s->root.n_columns));
            const double ratio = error > 0 ? s->coefficients[t] / error : NAN;
            const double df = (double)(s->summary.n_runs - s->selection.n_kept);
            list_row(&rows, terms.text[t], s,
                     (double[]){s->coefficients[t], error, ratio,
                                s->summary.n_groups > 0 ? NAN : mw_t_test(ratio, df)});
        }
    MW_TRY(begin_long_table(run, solution, "coefficients", &rows));
    return add_numbers(run, &rows, names);
}

static mw_status add_fitted(mw_run *run, const mw_surface_solution *solution)
{
    const mw_labels runs = solution->experiment.labels;
    const mw_labels names =
        MW_LABELS_OF("observed", "fitted", "residual", "standardised", "leave_one_out");
    listing rows;
    MW_TRY(begin_listing(run, solution->experiment.n_responses * runs.count, names.count, &rows));
    for (const mw_surface *s = solution->surfaces; s < end_of_surfaces(solution); s++)
        for (size_t i = 0; i < runs.count; i++) {
            const double observed = s->response->values[i];
            if (!isnan(observed))
                list_row(
                    &rows, runs.text[i], s,
                    (double[]){observed, s->fitted[i], observed - s->fitted[i],
                               s->residual_sd > 0 ? (observed - s->fitted[i]) / s->residual_sd : 0,
                               s->left_out[i]});
        }
    MW_TRY(begin_long_table(run, solution, "fitted", &rows));
    return add_numbers(run, &rows, names);
}

static mw_status add_steps(mw_run *run, const mw_surface_solution *solution)
{
    size_t n_steps = 0;
    int32_t *actions;
    listing rows;
    for (const mw_surface *s = solution->surfaces; s < end_of_surfaces(solution); s++)
        n_steps += s->selection.n_steps;
    MW_NEW(run, actions, n_steps);
    MW_TRY(begin_listing(run, n_steps, 1, &rows));
    for (const mw_surface *s = solution->surfaces; s < end_of_surfaces(solution); s++)
        for (size_t k = 0; k < s->selection.n_steps; k++) {
            const mw_selection_step *step = &s->selection.steps[k];
            actions[rows.count] = k == 0 ? 0 : 1 + step->was_added;
            list_row(&rows, k == 0 ? "(start)" : solution->experiment.term_names.text[step->term],
                     s, &step->aic);
        }
    MW_TRY(begin_long_table(run, solution, "steps", &rows));
    MW_TRY(mw_add_text_column(run, "action", actions, MW_LABELS_OF("start", "drop", "add")));
    return add_numbers(run, &rows, MW_LABELS_OF("aic"));
}

static mw_status add_group_effects(mw_run *run, const mw_surface_solution *solution)
{
    MW_TRY(mw_begin_labelled_table(run, "group-effects", solution->experiment.groups.levels));
    for (const mw_surface *s = solution->surfaces; s < end_of_surfaces(solution); s++)
        MW_TRY(mw_add_column(run, s->response->name, s->group_effects, 1));
    return MW_OK;
}

static mw_status add_variables(mw_run *run, const mw_experiment *experiment, mw_matrix values)
{
    int32_t *codes;
    MW_NEW_UNSET(run, codes, values.n_rows);
    for (size_t j = 0; j < values.n_columns; j++) {
        const char *name = experiment->variables.text[j];
        if (!mw_has_levels(experiment->levels[j])) {
            MW_TRY(mw_add_column(run, name, values.values + j, (ptrdiff_t)values.stride));
            continue;
        }
        for (size_t i = 0; i < values.n_rows; i++)
            codes[i] = mw_row(values, i)[j] > 0;
        MW_TRY(mw_add_text_column(run, name, codes, (mw_labels){2, experiment->levels[j].label}));
    }
    return MW_OK;
}

static mw_status add_optimum(mw_run *run, const mw_surface_solution *solution)
{
    const mw_experiment *experiment = &solution->experiment;
    const size_t n_rows = solution->optima.n_rows;
    const char **labels;
    double *values;
    int32_t *places;
    MW_NEW(run, labels, n_rows);
    MW_NEW(run, values, n_rows);
    MW_NEW(run, places, n_rows);
    labels[0] = "best";
    for (size_t row = 1; row < n_rows; row++)
        MW_TRY(mw_format(run, &labels[row], "%s %s", row % 2 ? "lowest" : "highest",
                         experiment->responses[(row - 1) / 2].name));
    MW_TRY(mw_begin_labelled_table(run, "optimum", (mw_labels){n_rows, labels}));
    MW_TRY(add_variables(run, experiment,
                         mw_columns(solution->optima, 1, solution->optima.n_columns)));
    for (size_t r = 0; r < experiment->n_responses; r++) {
        for (size_t row = 0; row < n_rows; row++)
            values[row] = mw_unlog(experiment->responses[r].is_logged,
                                   mw_surface_at_optimum(solution, r, row));
        MW_TRY(mw_add_column(run, experiment->responses[r].name, values, 1));
    }
    for (size_t row = 0; row < n_rows; row++)
        places[row] = solution->on_edge[row];
    return mw_add_text_column(run, "place", places, MW_LABELS_OF("inside", "edge"));
}

mw_status mw_add_surface_tables(mw_run *run, const mw_surface_solution *solution)
{
    const mw_experiment *experiment = &solution->experiment;
    MW_TRY(add_models(run, solution));
    MW_TRY(add_coefficients(run, solution));
    MW_TRY(add_optimum(run, solution));
    MW_TRY(add_fitted(run, solution));
    MW_TRY(add_steps(run, solution));
    if (experiment->groups.codes)
        MW_TRY(add_group_effects(run, solution));
    MW_TRY(mw_begin_table(run, "settings", experiment->settings.n_rows));
    return add_variables(run, experiment, experiment->settings);
}
