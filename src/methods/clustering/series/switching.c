#include "methods/clustering/series/switching.h"

#include "numeric/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HALVINGS = 12, DRAWS_PER_CUT = 24, MOST_TIMES = 1024 };

void mw_log_regime_probabilities(const double *logits, size_t n_regimes, double share, double *logs)
{
    double largest = -INFINITY, total = 0;
    for (size_t s = 0; s < n_regimes; s++) {
        logs[s] = logits[2 * s] + logits[2 * s + 1] * share;
        largest = MW_MAX(largest, logs[s]);
    }
    for (size_t s = 0; s < n_regimes; s++)
        total += exp(logs[s] - largest);
    const double log_total = largest + log(total);
    for (size_t s = 0; s < n_regimes; s++)
        logs[s] -= log_total;
}

typedef struct switching {
    const mw_time_axis *axis;
    const mw_time_sums *sums;
    size_t n_regimes;
    double *at_time; /* room for a value for each regime */
} switching;

static double weight_at(const switching *problem, size_t regime, size_t t)
{
    return problem->sums[regime * problem->axis->count + t].weight;
}

static double log_likelihood(const switching *problem, const double *logits)
{
    double sum = 0;
    for (size_t t = 0; t < problem->axis->count; t++) {
        mw_log_regime_probabilities(logits, problem->n_regimes,
                                    mw_share_of_span(problem->axis, problem->axis->times[t]),
                                    problem->at_time);
        for (size_t s = 0; s < problem->n_regimes; s++)
            sum += weight_at(problem, s, t) * problem->at_time[s];
    }
    return sum;
}

/* With respect to all the logits. */
static void add_derivatives(const switching *problem, const double *logits, size_t t,
                            double *gradient, mw_matrix information)
{
    const double x[2] = {1, mw_share_of_span(problem->axis, problem->axis->times[t])};
    double *p = problem->at_time, total = 0;
    mw_log_regime_probabilities(logits, problem->n_regimes, x[1], p);
    for (size_t s = 0; s < problem->n_regimes; s++) {
        p[s] = exp(p[s]);
        total += weight_at(problem, s, t);
    }
    for (size_t a = 0; a < information.n_rows; a++) {
        gradient[a] += (weight_at(problem, a / 2, t) - total * p[a / 2]) * x[a % 2];
        for (size_t b = 0; b < information.n_rows; b++)
            mw_row(information, a)[b] +=
                total * p[a / 2] * ((a / 2 == b / 2) - p[b / 2]) * x[a % 2] * x[b % 2];
    }
}

/* Where each series has its own times, neighbours are pooled: a switch needs no finer timing. */
static mw_status pool_times(mw_run *run, switching *problem)
{
    const mw_time_axis *axis = problem->axis;
    mw_time_axis *pooled;
    mw_time_sums *sums;
    double *times;
    MW_NEW(run, pooled, 1);
    MW_NEW(run, sums, problem->n_regimes * MOST_TIMES);
    MW_NEW(run, times, MOST_TIMES);
    for (size_t g = 0; g < MOST_TIMES; g++)
        times[g] = axis->times[g * (axis->count - 1) / (MOST_TIMES - 1)];
    for (size_t t = 0; t < axis->count; t++) {
        const size_t g = (t * (MOST_TIMES - 1) + axis->count / 2) / (axis->count - 1);
        for (size_t s = 0; s < problem->n_regimes; s++)
            sums[s * MOST_TIMES + g].weight += weight_at(problem, s, t);
    }
    *pooled = (mw_time_axis){axis->name, MOST_TIMES, times};
    problem->axis = pooled;
    problem->sums = sums;
    return MW_OK;
}

mw_status mw_improve_switching(mw_run *run, const mw_time_axis *axis, const mw_time_sums *sums,
                               size_t n_regimes, double *logits)
{
    const size_t size = 2 * n_regimes;
    mw_matrix information;
    double *step;
    if (n_regimes == 1)
        return MW_OK;
    MW_TRY(mw_scratch_matrix(run, size, size, &information));
    MW_NEW(run, step, 2 * size + n_regimes);
    double *trial = step + size;
    switching problem = {axis, sums, n_regimes, trial + size};
    if (axis->count > 2 * MOST_TIMES)
        MW_TRY(pool_times(run, &problem));
    for (size_t t = 0; t < problem.axis->count; t++)
        add_derivatives(&problem, logits, t, step, information);
    /* Where regimes never overlap the best slopes are infinite; this keeps the steps finite. */
    for (size_t a = 0; a < size; a++)
        mw_row(information, a)[a] += 1e-9;
    step[0] = step[1] = 0;
    MW_TRY(mw_solve_gram(run, mw_columns(mw_rows(information, 2, size), 2, size),
                         mw_matrix_view(step + 2, 1, size - 2)));
    const double before = log_likelihood(&problem, logits);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (size_t a = 0; a < size; a++)
            trial[a] = logits[a] + ldexp(step[a], -halvings);
        if (log_likelihood(&problem, trial) >= before) {
            memcpy(logits, trial, size * sizeof *trial);
            break;
        }
    }
    return MW_OK;
}

/* Infinite if a segment has too few times to test its regression. */
static mw_status judge_segments(mw_run *run, const mw_time_axis *axis, mw_matrix basis,
                                const mw_time_sums *sums, const double *cuts, double *coefficients,
                                double *deviance)
{
    *deviance = 0;
    for (size_t begin = 0, end = 0; begin < axis->count; begin = end, cuts++) {
        double weight;
        while (end < axis->count && mw_share_of_span(axis, axis->times[end]) <= *cuts)
            end++;
        if (end - begin <= basis.n_columns) {
            *deviance = INFINITY;
            break;
        }
        MW_TRY(mw_fit_curve(run, mw_rows(basis, begin, end), sums + begin, NULL, coefficients));
        const double squares =
            mw_squares_about_curve(mw_rows(basis, begin, end), coefficients, sums + begin, &weight);
        *deviance += squares > 0 && weight > 0 ? weight * log(squares / weight) : 0;
    }
    return MW_OK;
}

mw_status mw_draw_segments(mw_run *run, const mw_time_axis *axis, mw_matrix basis,
                           const mw_time_sums *sums, size_t n_segments, double *cuts)
{
    const size_t n_cuts = n_segments - 1;
    double *trial, *coefficients, least, deviance;
    MW_NEW(run, trial, n_segments);
    MW_NEW(run, coefficients, basis.n_columns);
    for (size_t s = 0; s < n_segments; s++)
        cuts[s] = (double)(s + 1) / (double)n_segments;
    MW_TRY(judge_segments(run, axis, basis, sums, cuts, coefficients, &least));
    for (size_t left = mw_random_below(&run->random, 2 * DRAWS_PER_CUT * n_cuts); left > 0;
         left--) {
        memcpy(trial, cuts, n_segments * sizeof *cuts);
        trial[mw_random_below(&run->random, n_cuts)] = mw_random_uniform(&run->random);
        qsort(trial, n_cuts, sizeof *trial, mw_compare_doubles);
        MW_TRY(judge_segments(run, axis, basis, sums, trial, coefficients, &deviance));
        if (deviance < least) {
            least = deviance;
            memcpy(cuts, trial, n_segments * sizeof *cuts);
        }
    }
    return MW_OK;
}
