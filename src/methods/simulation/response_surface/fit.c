#include "methods/simulation/response_surface/optimum.h"
#include "methods/simulation/response_surface/solution.h"

double mw_surface_at_optimum(const mw_surface_solution *solution, size_t response, size_t row)
{
    const mw_experiment *experiment = &solution->experiment;
    double sum = 0, value;
    for (size_t t = 0; t < experiment->term_names.count; t++) {
        mw_evaluate_terms(&experiment->terms[t], 1, mw_row(solution->optima, row), &value);
        sum += value * solution->surfaces[response].coefficients[t];
    }
    return sum;
}

static mw_status find_optimum(mw_run *run, const mw_surface_solution *solution,
                              const double *coefficients, size_t row)
{
    return mw_find_lowest_point(run, &solution->experiment, coefficients,
                                mw_row(solution->optima, row), &solution->on_edge[row]);
}

/* The best point minimises the sum of the responses, each as a share of its range in the design. */
static mw_status find_optima(mw_run *run, mw_surface_solution *solution)
{
    const mw_experiment *experiment = &solution->experiment;
    const size_t n_terms = experiment->term_names.count, n_rows = 1 + 2 * experiment->n_responses;
    double *negated, *compromise;
    MW_NEW(run, solution->on_edge, n_rows);
    MW_NEW(run, negated, n_terms);
    MW_NEW(run, compromise, n_terms);
    MW_TRY(mw_scratch_matrix(run, n_rows, experiment->points.n_columns, &solution->optima));
    for (size_t r = 0; r < experiment->n_responses; r++) {
        const double *coefficients = solution->surfaces[r].coefficients;
        const size_t lowest = mw_optimum_row(r, false), highest = mw_optimum_row(r, true);
        for (size_t t = 0; t < n_terms; t++)
            negated[t] = -coefficients[t];
        MW_TRY(find_optimum(run, solution, coefficients, lowest));
        MW_TRY(find_optimum(run, solution, negated, highest));
        const double range = mw_surface_at_optimum(solution, r, highest) -
                             mw_surface_at_optimum(solution, r, lowest);
        if (range > 0)
            mw_add_multiple(1 / range,
                            experiment->responses[r].is_maximised ? negated : coefficients,
                            compromise, n_terms);
    }
    if (experiment->n_responses > 1)
        return find_optimum(run, solution, compromise, 0);
    const size_t best = mw_optimum_row(0, experiment->responses[0].is_maximised);
    mw_copy_matrix(mw_rows(solution->optima, best, best + 1), mw_rows(solution->optima, 0, 1));
    solution->on_edge[0] = solution->on_edge[best];
    return MW_OK;
}

mw_status mw_fit_surfaces(mw_run *run, const mw_data *data,
                          const mw_response_surface_options *options)
{
    mw_surface_solution solution = {.options = options};
    mw_experiment *experiment = &solution.experiment;
    MW_TRY(mw_read_experiment(run, data, options, experiment));
    MW_TRY(mw_list_terms(run, options->model, experiment));
    MW_NEW(run, solution.surfaces, experiment->n_responses);
    for (size_t r = 0; r < experiment->n_responses; r++)
        MW_TRY(mw_fit_surface(run, experiment, options, &experiment->responses[r],
                              &solution.surfaces[r]));
    for (size_t r = 0; run->common->cv && r < experiment->n_responses; r++)
        MW_TRY(mw_cross_validate_surface(run, &solution, &solution.surfaces[r]));
    MW_TRY(find_optima(run, &solution));
    MW_TRY(mw_add_surface_tables(run, &solution));
    MW_TRY(mw_save_surfaces(run, &solution));
    return mw_report_surfaces(run, &solution);
}
