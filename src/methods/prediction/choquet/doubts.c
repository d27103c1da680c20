#include "methods/prediction/choquet/doubts.h"

#include "core/parallel.h"
#include "core/result.h"

#include <math.h>

/* Sums of the residual e and then, for each criterion, of its offset x from its best. */
enum { SUM_E, SUM_EE, N_RESIDUAL_SUMS };
enum { SUM_X, SUM_XX, SUM_XE, N_CRITERION_SUMS };

typedef struct residuals {
    const mw_utility_problem *problem;
    const mw_utility *model;
    const double *scores;
} residuals;

static mw_status sum_residuals(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const residuals *job = argument;
    const mw_ordered_target *target = &job->problem->target;
    const mw_matrix values = job->problem->criteria.values;
    for (size_t i = begin; i < end; i++) {
        const size_t row = mw_chosen_row(target->scored, i);
        const double error = target->scores[row] - job->scores[row];
        sums[SUM_E] += error;
        sums[SUM_EE] += error * error;
        double *own = sums + N_RESIDUAL_SUMS;
        for (size_t j = 0; j < values.n_columns; j++, own += N_CRITERION_SUMS) {
            const double offset = mw_row(values, row)[j] - job->model->scales[j].best;
            own[SUM_X] += offset;
            own[SUM_XX] += offset * offset;
            own[SUM_XE] += offset * error;
        }
    }
    return MW_OK;
}

/* A monotone model cannot use a criterion that points the wrong way, and its residuals show it. */
static mw_status warn_of_direction(mw_run *run, const mw_utility_problem *problem,
                                   const mw_utility *model, const double *sums, size_t j)
{
    const mw_ordered_target *target = &problem->target;
    const mw_criterion_scale scale = model->scales[j];
    const double n = (double)target->scored.count;
    if (scale.shape != MW_RAMP)
        return MW_OK;
    if (scale.reach == 0)
        return mw_warn(run,
                       "%s never varies, so its weights say nothing. Leave it out with --drop.",
                       problem->criteria.names.text[j]);
    const double *own = sums + N_RESIDUAL_SUMS + j * N_CRITERION_SUMS;
    const double x = own[SUM_X], e = sums[SUM_E], ee = sums[SUM_EE];
    const double correlation =
        (own[SUM_XE] - x * e / n) / sqrt(own[SUM_XX] - x * x / n) / sqrt(ee - e * e / n);
    const bool is_exact = sqrt(ee / n) < 1e-5 * model->slope;
    if (is_exact || !(copysign(1, scale.reach) * correlation < -MW_MAX(3 / sqrt(n), 0.1)))
        return MW_OK;
    return mw_warn(run, "%s goes %s as %s rises, which monotone weights cannot follow. %s --cost.",
                   target->name, scale.reach > 0 ? "down" : "up", problem->criteria.names.text[j],
                   scale.reach > 0 ? "If less is better, name it in" : "Leave it out of");
}

mw_status mw_warn_of_doubtful_weights(mw_run *run, const mw_utility_problem *problem,
                                      mw_utility_kind kind, const mw_utility *model,
                                      const double *scores)
{
    const size_t m = problem->criteria.names.count, n_rows = problem->target.scored.count;
    if (model->slope == 0)
        MW_TRY(mw_warn(run, "The target does not rise with the criteria, so the weights say "
                            "nothing. Check --cost and --ideal."));
    if (kind.is_given)
        return MW_OK;
    const size_t n_free = mw_count_free_weights(m, kind.k);
    MW_TRY(mw_add_count(run, "free_weights", n_free));
    if (2 * n_free > n_rows && kind.k > 1 && kind.smoothing == 0)
        MW_TRY(mw_warn(run,
                       "%zu rows are few for %zu free weights, so the fit flatters the model. "
                       "Check it with --cv, and try --k 1:3 or --smoothing 0.001.",
                       n_rows, n_free));
    if (!kind.is_monotone)
        return MW_OK;
    double sums[N_RESIDUAL_SUMS + MW_CHOQUET_MAX_CRITERIA * N_CRITERION_SUMS];
    MW_TRY(mw_parallel_sum(run, n_rows, 8192, sum_residuals, &(residuals){problem, model, scores},
                           N_RESIDUAL_SUMS + m * N_CRITERION_SUMS, sums));
    for (size_t j = 0; j < m; j++)
        MW_TRY(warn_of_direction(run, problem, model, sums, j));
    return MW_OK;
}
