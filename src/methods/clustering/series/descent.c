#include "methods/clustering/series/descent.h"

#include "numeric/accelerate.h"

#include <math.h>
#include <string.h>

/* Models explore in their first rounds, which a descent that goes on from a solution skips. */
enum { LATE_ROUND = 100 };

/* EM that goes on from a solution for so many rounds is slow enough to gain from extrapolation. */
enum { PLAIN_ROUNDS = 12, ROUNDS_A_LEAP = 3 };

static mw_status assign(mw_run *run, mw_series_descent *descent)
{
    return mw_pass_over_series(run, &descent->pass, descent->solution, &descent->loss);
}

mw_status mw_begin_descent(mw_run *run, const mw_series_mixture *mixture, const double *weights,
                           const mw_partition *partition, mw_matrix solution,
                           mw_series_descent *descent)
{
    mw_series_pass pass = {mixture, weights, mixture->design.options.partition};
    MW_TRY(
        mw_scratch_matrix(run, solution.n_rows, mixture->panel->labels.count, &pass.memberships));
    MW_TRY(mw_scratch_matrix(run, solution.n_rows, MW_SUMS_OF_STATISTICS + mixture->n_statistics,
                             &pass.sums));
    *descent = (mw_series_descent){
        pass, solution, .estimation = {pass.memberships, .round = partition ? 0 : LATE_ROUND}};
    if (!partition)
        return assign(run, descent);
    memset(solution.values, 0, solution.n_rows * solution.n_columns * sizeof *solution.values);
    for (size_t i = 0; i < partition->n_units; i++)
        mw_row(pass.memberships, (size_t)partition->cluster[i])[i] = 1;
    return mw_sum_over_series(run, &pass);
}

/* False if a class is too small: that is judged by the number of its series, not by their weight.
 */
static bool estimate_shares(const mw_series_descent *descent)
{
    const mw_matrix sums = descent->pass.sums;
    const double least = sums.n_rows > 1 ? fmax(descent->pass.mixture->least_size, 1) - 0.5 : 0;
    double total = 0;
    for (size_t k = 0; k < sums.n_rows; k++) {
        if (!(mw_row(sums, k)[MW_SUM_OF_SERIES] > least))
            return false;
        total += mw_row(sums, k)[MW_SUM_OF_WEIGHTS];
    }
    for (size_t k = 0; k < sums.n_rows; k++)
        *mw_row(descent->solution, k) = log(mw_row(sums, k)[MW_SUM_OF_WEIGHTS] / total);
    return true;
}

/* Steps A and B, unless a class has collapsed. */
static mw_status take_round(mw_run *run, mw_series_descent *descent)
{
    const mw_series_mixture *mixture = descent->pass.mixture;
    mw_estimation *estimation = &descent->estimation;
    const size_t mark = mw_mark(run);
    descent->has_collapsed = !estimate_shares(descent);
    if (descent->has_collapsed)
        return MW_OK;
    estimation->is_bounded = false;
    for (size_t m = 0, first = MW_SUMS_OF_STATISTICS; m < mixture->n_models; m++) {
        const mw_class_model *model = mixture->models[m];
        estimation->parameters = mw_parameters_of(mixture, m, descent->solution);
        estimation->sums = mw_columns(descent->pass.sums, first, first + model->statistics.n_rows);
        MW_TRY(model->estimate(run, model, estimation));
        first += model->statistics.n_rows;
    }
    estimation->round++;
    mw_rewind(run, mark);
    return assign(run, descent);
}

static size_t count_parameters(const mw_series_descent *descent)
{
    return descent->solution.n_rows * descent->solution.n_columns;
}

/* Extrapolated probabilities need not add up to 1, so only the loss after a round can be trusted.
 */
static mw_status take_round_from(mw_run *run, void *problem, double *parameters, double *loss)
{
    mw_series_descent *descent = problem;
    const size_t bytes = count_parameters(descent) * sizeof *parameters;
    const bool has_leapt = memcmp(parameters, descent->solution.values, bytes) != 0;
    *loss = INFINITY;
    if (has_leapt) {
        memcpy(descent->solution.values, parameters, bytes);
        MW_TRY(assign(run, descent));
        if (!isfinite(descent->loss))
            return MW_OK;
    }
    MW_TRY(take_round(run, descent));
    memcpy(parameters, descent->solution.values, bytes);
    if (!has_leapt || !descent->has_collapsed)
        *loss = descent->loss;
    return MW_OK;
}

static mw_status leap(mw_run *run, mw_series_descent *descent, double tolerance,
                      mw_iteration *iteration)
{
    mw_iteration leaps = {(iteration->limit - iteration->count - 1) / ROUNDS_A_LEAP,
                          tolerance / fabs(descent->loss)};
    mw_matrix parameters;
    MW_TRY(mw_scratch_copy(run, descent->solution, &parameters));
    MW_TRY(mw_accelerate(run, &(mw_descent){count_parameters(descent), take_round_from, descent},
                         parameters.values, &leaps));
    /* The last leap may have been rejected. */
    MW_TRY(take_round_from(run, descent, parameters.values, &iteration->loss));
    iteration->count += ROUNDS_A_LEAP * leaps.count + 1;
    iteration->converged = leaps.converged;
    return MW_OK;
}

mw_status mw_descend(mw_run *run, mw_series_descent *descent, mw_iteration *iteration)
{
    const double tolerance = iteration->tolerance * (double)descent->pass.memberships.n_columns;
    const bool may_leap = descent->estimation.round >= LATE_ROUND && !descent->pass.is_crisp;
    while (!descent->has_collapsed && mw_keep_iterating(run, iteration)) {
        if (may_leap && iteration->count == PLAIN_ROUNDS) {
            MW_TRY(leap(run, descent, tolerance, iteration));
            continue;
        }
        const double before = iteration->loss;
        MW_TRY(take_round(run, descent));
        if (descent->has_collapsed)
            break;
        MW_TRY(mw_record_loss(run, iteration, descent->loss));
        iteration->converged = iteration->count > 1 && before - descent->loss <= tolerance;
    }
    return MW_OK;
}
