#include "methods/clustering/series/pass.h"

#include "core/parallel.h"
#include "methods/clustering/series/statistics.h"
#include "methods/clustering/series/weighted.h"
#include "numeric/memberships.h"
#include "numeric/skinny.h"

typedef struct pass_job {
    mw_series_pass pass;
    mw_matrix factors; /* for each class: its log share, then each model's; none only to sum */
} pass_job;

static double apply_rule(mw_run *run, bool crisp, mw_matrix values)
{
    if (!crisp)
        return -MW_DISPATCH(run, mw_posterior_memberships)(values);
    for (size_t k = 0; k < values.n_rows; k++)
        for (size_t i = 0; i < values.n_columns; i++)
            mw_row(values, k)[i] = -mw_row(values, k)[i];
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

static mw_status assign_block(mw_run *run, const pass_job *job, size_t begin, size_t end,
                              double *loss)
{
    const mw_series_pass *pass = &job->pass;
    const mw_matrix values = mw_columns(pass->memberships, begin, end);
    MW_DISPATCH(run, mw_fill_rows)(job->factors, values);
    for (size_t m = 0, first = 1; m < pass->mixture->n_models; m++) {
        const mw_class_model *model = pass->mixture->models[m];
        const mw_matrix factors = mw_columns(job->factors, first, first + mw_count_factors(model));
        if (model->statistics.values)
            mw_add_skinny(run, MW_A_B, factors, mw_columns(model->statistics, begin, end), true,
                          values);
        else
            for (size_t k = 0; k < values.n_rows; k++)
                model->score(run, model, mw_row(factors, k), begin, end, mw_row(values, k));
        first += factors.n_columns;
    }
    if (pass->weights)
        return apply_weighted_rule(run, pass->is_crisp, pass->weights + begin, values, loss);
    *loss = apply_rule(run, pass->is_crisp, values);
    return MW_OK;
}

static void sum_block(const mw_run *run, const mw_series_pass *pass, size_t begin, size_t end,
                      mw_matrix sums)
{
    const mw_matrix memberships = mw_columns(pass->memberships, begin, end);
    for (size_t k = 0; k < sums.n_rows; k++) {
        double *row = mw_row(memberships, k), *sum = mw_row(sums, k);
        if (pass->weights)
            sum[MW_SUM_OF_SERIES] =
                MW_DISPATCH(run, mw_weigh_memberships)(pass->weights + begin, row, end - begin);
        sum[MW_SUM_OF_WEIGHTS] = MW_DISPATCH(run, mw_sum_memberships)(row, end - begin);
        if (!pass->weights)
            sum[MW_SUM_OF_SERIES] = sum[MW_SUM_OF_WEIGHTS];
    }
    for (size_t m = 0, first = MW_SUMS_OF_STATISTICS; m < pass->mixture->n_models; m++) {
        const mw_matrix statistics = pass->mixture->models[m]->statistics;
        if (!statistics.values)
            continue;
        const mw_matrix own = mw_columns(sums, first, first + statistics.n_rows);
        MW_DISPATCH(run, mw_add_row_products)(memberships, mw_columns(statistics, begin, end), own);
        first += statistics.n_rows;
    }
}

/* The totals are the loss, and then the sums. */
static mw_status pass_over_block(mw_run *run, void *argument, size_t begin, size_t end,
                                 double *totals)
{
    const pass_job *job = argument;
    const mw_matrix sums = job->pass.sums;
    if (job->factors.values)
        MW_TRY(assign_block(run, job, begin, end, totals));
    if (sums.values)
        sum_block(run, &job->pass, begin, end,
                  mw_matrix_view(totals + 1, sums.n_rows, sums.n_columns));
    return MW_OK;
}

static mw_status run_pass(mw_run *run, pass_job *job, double *loss)
{
    const mw_matrix sums = job->pass.sums;
    const size_t n_totals = 1 + sums.n_rows * sums.n_columns;
    double *totals;
    MW_NEW_UNSET(run, totals, n_totals);
    MW_TRY(mw_parallel_sum(run, job->pass.memberships.n_columns, job->pass.mixture->block,
                           pass_over_block, job, n_totals, totals));
    *loss = *totals;
    mw_copy_matrix(mw_matrix_view(totals + 1, sums.n_rows, sums.n_columns), sums);
    mw_release(run, totals);
    return MW_OK;
}

mw_status mw_pass_over_series(mw_run *run, const mw_series_pass *pass, mw_matrix solution,
                              double *loss)
{
    const mw_series_mixture *mixture = pass->mixture;
    pass_job job = {*pass};
    MW_TRY(mw_scratch_matrix(run, solution.n_rows, 1 + mixture->n_factors, &job.factors));
    for (size_t k = 0; k < solution.n_rows; k++) {
        double *factors = mw_row(job.factors, k);
        *factors++ = pass->is_crisp ? 0 : *mw_row(solution, k);
        for (size_t m = 0; m < mixture->n_models; m++) {
            const mw_class_model *model = mixture->models[m];
            model->weigh(model, mw_row(mw_parameters_of(mixture, m, solution), k), factors);
            factors += mw_count_factors(model);
        }
    }
    MW_TRY(run_pass(run, &job, loss));
    mw_release(run, job.factors.values);
    return MW_OK;
}

mw_status mw_sum_over_series(mw_run *run, const mw_series_pass *pass)
{
    return run_pass(run, &(pass_job){*pass}, &(double){0});
}
