#include "methods/clustering/series/mixture.h"

#include "methods/clustering/series/weighted.h"
#include "numeric/memberships.h"

#include <math.h>
#include <string.h>

/* Models explore in their first rounds, which a descent that goes on from a solution skips. */
enum { LATE_ROUND = 100 };

static mw_model_maker *const MAKERS[] = {
    [MW_SERIES_REGRESSION] = mw_make_regression,
    [MW_SERIES_AUTOREGRESSIVE] = mw_make_autoregression,
    [MW_SERIES_REGIMES] = mw_make_regimes,
    [MW_SERIES_MARKOV] = mw_make_markov_chain,
    [MW_SERIES_FUNCTIONAL] = mw_make_functional_model,
};

mw_status mw_make_series_mixture(mw_run *run, const mw_series_design *design, const mw_panel *panel,
                                 mw_series_mixture *mixture)
{
    const mw_series_model kind = design->options.model;
    *mixture = (mw_series_mixture){
        *design, panel, kind == MW_SERIES_FUNCTIONAL ? 1 : panel->variables.count, .size = 1};
    MW_NEW_UNSET(run, mixture->ones, panel->labels.count);
    for (size_t i = 0; i < panel->labels.count; i++)
        mixture->ones[i] = 1;
    MW_NEW(run, mixture->models, mixture->n_models);
    for (size_t m = 0; m < mixture->n_models; m++) {
        MW_TRY(
            MAKERS[kind](run, &(mw_class_model){&mixture->design, panel, m}, &mixture->models[m]));
        const mw_class_model *model = mixture->models[m];
        mixture->size += model->size;
        mixture->n_own += model->n_own;
        mixture->n_common += model->n_common;
        mixture->log_unit += model->log_unit;
        mixture->least_size = fmax(mixture->least_size, model->least_size);
    }
    return MW_OK;
}

mw_matrix mw_parameters_of(const mw_series_mixture *mixture, size_t model, mw_matrix solution)
{
    const size_t size = mixture->models[model]->size;
    return mw_columns(solution, 1 + model * size, 1 + (model + 1) * size);
}

static double apply_rule(mw_run *run, bool crisp, mw_matrix values)
{
    if (!crisp)
        return -MW_DISPATCH(run, mw_posterior_memberships)(values);
    for (size_t cell = 0; cell < values.n_rows * values.n_columns; cell++)
        values.values[cell] = -values.values[cell];
    return MW_DISPATCH(run, mw_crisp_memberships)(values);
}

/* A series' density is its likeliest class's over that class's membership. */
static mw_status apply_weighted_rule(mw_run *run, bool crisp, const double *weights,
                                     mw_matrix values, double *loss)
{
    double *log_densities, *memberships;
    MW_NEW_UNSET(run, log_densities, values.n_columns);
    MW_NEW_UNSET(run, memberships, values.n_columns);
    MW_DISPATCH(run, mw_find_column_maxima)(values, log_densities);
    apply_rule(run, crisp, values);
    MW_DISPATCH(run, mw_find_column_maxima)(values, memberships);
    *loss = -MW_DISPATCH(run, mw_weigh_log_densities)(weights, log_densities, memberships,
                                                      values.n_columns);
    return MW_OK;
}

mw_status mw_assign_series(mw_run *run, const mw_series_mixture *mixture, const double *weights,
                           mw_matrix solution, bool crisp, mw_matrix memberships, double *loss)
{
    const size_t mark = mw_mark(run);
    for (size_t k = 0; k < solution.n_rows; k++) {
        memset(mw_row(memberships, k), 0, memberships.n_columns * sizeof *memberships.values);
        if (!crisp)
            mw_add_multiple(*mw_row(solution, k), mixture->ones, mw_row(memberships, k),
                            memberships.n_columns);
    }
    for (size_t m = 0; m < mixture->n_models; m++)
        MW_TRY(mixture->models[m]->score(run, mixture->models[m],
                                         mw_parameters_of(mixture, m, solution), memberships));
    if (weights)
        MW_TRY(apply_weighted_rule(run, crisp, weights, memberships, loss));
    else
        *loss = apply_rule(run, crisp, memberships);
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status assign(mw_run *run, const mw_series_descent *descent, double *loss)
{
    return mw_assign_series(run, descent->mixture, descent->weights, descent->solution,
                            descent->mixture->design.options.partition, descent->estimation.weights,
                            loss);
}

mw_status mw_begin_descent(mw_run *run, const mw_series_mixture *mixture, const double *weights,
                           const mw_partition *partition, mw_matrix solution,
                           mw_series_descent *descent)
{
    *descent =
        (mw_series_descent){mixture, weights, solution, {.round = partition ? 0 : LATE_ROUND}};
    mw_matrix *memberships = &descent->estimation.weights;
    MW_TRY(mw_scratch_matrix(run, solution.n_rows, mixture->panel->labels.count, memberships));
    if (!partition)
        return assign(run, descent, &(double){0});
    memset(solution.values, 0, solution.n_rows * solution.n_columns * sizeof *solution.values);
    for (size_t i = 0; i < partition->n_units; i++)
        mw_row(*memberships, (size_t)partition->cluster[i])[i] = 1;
    return MW_OK;
}

/* Applies the series' weights to the memberships. False if a class is too small: that is judged by
 * the number of its series, not by their weight. */
static bool estimate_shares(const mw_run *run, const mw_series_descent *descent)
{
    const mw_matrix memberships = descent->estimation.weights;
    const double *weights = descent->weights;
    const double least = memberships.n_rows > 1 ? fmax(descent->mixture->least_size, 1) - 0.5 : 0;
    double total = 0;
    for (size_t k = 0; k < memberships.n_rows; k++) {
        double *row = mw_row(memberships, k), size = 0;
        if (weights)
            size = MW_DISPATCH(run, mw_weigh_memberships)(weights, row, memberships.n_columns);
        const double mass = mw_dot(row, descent->mixture->ones, memberships.n_columns);
        if (!((weights ? size : mass) > least))
            return false;
        total += *mw_row(descent->solution, k) = mass;
    }
    for (size_t k = 0; k < memberships.n_rows; k++)
        *mw_row(descent->solution, k) = log(*mw_row(descent->solution, k) / total);
    return true;
}

static mw_status estimate_classes(mw_run *run, mw_series_descent *descent)
{
    const mw_series_mixture *mixture = descent->mixture;
    const size_t mark = mw_mark(run);
    descent->estimation.is_bounded = false;
    for (size_t m = 0; m < mixture->n_models; m++) {
        descent->estimation.parameters = mw_parameters_of(mixture, m, descent->solution);
        MW_TRY(mixture->models[m]->estimate(run, mixture->models[m], &descent->estimation));
    }
    descent->estimation.round++;
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_descend(mw_run *run, mw_series_descent *descent, mw_iteration *iteration)
{
    const double tolerance = iteration->tolerance * (double)descent->mixture->panel->labels.count;
    while (mw_keep_iterating(run, iteration)) {
        const double before = iteration->loss;
        double loss;
        descent->has_collapsed = !estimate_shares(run, descent);
        if (descent->has_collapsed)
            break;
        MW_TRY(estimate_classes(run, descent));
        MW_TRY(assign(run, descent, &loss));
        MW_TRY(mw_record_loss(run, iteration, loss));
        iteration->converged = iteration->count > 1 && before - loss <= tolerance;
    }
    return MW_OK;
}
