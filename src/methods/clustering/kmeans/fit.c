#include "methods/clustering/kmeans/fit.h"

#include "methods/clustering/cases/cases.h"
#include "methods/clustering/centres/lloyd.h"
#include "methods/clustering/centres/search.h"

#include <math.h>
#include <string.h>

/* A variable that the clusters fit exactly keeps this share of its sum of squares. */
static const double LEAST_WITHIN = 1e-12;
/* No variable vanishes from the distances, or distinct rows might become equal. */
static const double LEAST_SCALE = 1e-15;

static size_t model_size(const mw_kmeans_problem *problem)
{
    const mw_matrix rows = problem->points.rows;
    return rows.n_columns * sizeof(double) + rows.n_rows * sizeof(int32_t);
}

mw_kmeans_model mw_view_kmeans_model(const mw_kmeans_problem *problem, void *bytes)
{
    const mw_matrix rows = problem->points.rows;
    double *weights = bytes;
    return (mw_kmeans_model){
        weights, {rows.n_rows, problem->n_clusters, (int32_t *)(weights + rows.n_columns)}};
}

static double distance_weight(const mw_kmeans_problem *problem, double weight)
{
    return problem->weighting == MW_KMEANS_POWER && weight > 0 ? pow(weight, problem->beta)
                                                               : weight;
}

void mw_kmeans_scale(const mw_kmeans_problem *problem, const double *weights, double *scale)
{
    double largest = 0;
    for (size_t j = 0; j < problem->points.rows.n_columns; j++) {
        scale[j] = sqrt(distance_weight(problem, weights[j]));
        largest = MW_MAX(largest, scale[j]);
    }
    for (size_t j = 0; j < problem->points.rows.n_columns; j++)
        scale[j] = MW_MAX(LEAST_SCALE, scale[j] / largest);
}

/* The w step. Returns the objective. */
static double update_weights(const mw_kmeans_problem *problem, const double *within,
                             double *weights)
{
    const size_t p = problem->points.rows.n_columns;
    const bool is_entropy = problem->weighting == MW_KMEANS_ENTROPY;
    double largest = -INFINITY, sum = 0, objective = 0;
    for (size_t j = 0; j < p; j++) {
        const double bounded = MW_MAX(within[j], LEAST_WITHIN * problem->totals[j]);
        weights[j] = problem->totals[j] == 0 ? -INFINITY
                     : is_entropy            ? -problem->lambda * within[j]
                                             : log(bounded) / (1 - problem->beta);
        largest = MW_MAX(largest, weights[j]);
    }
    for (size_t j = 0; j < p; j++)
        sum += weights[j] = exp(weights[j] - largest);
    for (size_t j = 0; j < p; j++) {
        weights[j] /= sum;
        objective += distance_weight(problem, weights[j]) * within[j];
        if (is_entropy && weights[j] > 0)
            objective += weights[j] * log(weights[j]) / problem->lambda;
    }
    return objective;
}

/* The k-means step under the model's weights, from `means`: thorough, or by Lloyd's method alone.
 */
static mw_status update_partition(mw_run *run, const mw_kmeans_problem *problem, bool is_thorough,
                                  mw_matrix means, mw_points *scaled, mw_kmeans_model model)
{
    mw_iteration rounds = {.limit = problem->limit};
    double *scale, *reach;
    MW_NEW(run, scale, means.n_columns);
    mw_kmeans_scale(problem, model.weights, scale);
    mw_scale_columns(problem->points.rows, scale, scaled->rows);
    if (is_thorough)
        return mw_improve_kmeans(run, scaled, &model.partition, &rounds);
    MW_NEW_UNSET(run, reach, scaled->rows.n_rows);
    mw_scale_columns(means, scale, means);
    return mw_run_lloyd(run, scaled, means, &model.partition, reach, &rounds);
}

/* Alternates the two steps, from the model's partition, until a thorough one gains nothing. */
static mw_status alternate(mw_run *run, const mw_kmeans_problem *problem, mw_points *scaled,
                           mw_kmeans_model model, mw_iteration *outcome)
{
    bool is_thorough = false;
    outcome->tolerance = 1e-12;
    for (const size_t mark = mw_mark(run);; mw_rewind(run, mark)) {
        mw_centres centres;
        MW_TRY(mw_find_centres(run, &problem->points, &model.partition, &centres));
        MW_TRY(mw_record_loss(run, outcome,
                              update_weights(problem, centres.column_loss, model.weights)));
        const bool has_stalled = outcome->converged;
        outcome->converged &= is_thorough;
        if (!mw_keep_iterating(run, outcome))
            return MW_OK;
        is_thorough = has_stalled || outcome->count == 1;
        MW_TRY(update_partition(run, problem, is_thorough, centres.means, scaled, model));
    }
}

/* The first start is plain k-means. The others stress a few variables by chance, since noise may
 * hide the clusters from it; every second one does so on standardised variables. */
static mw_status start_weighted(mw_run *run, const mw_kmeans_problem *problem, size_t start,
                                mw_points *scaled, mw_partition *partition)
{
    const size_t p = scaled->rows.n_columns;
    double *scale;
    MW_NEW(run, scale, p);
    for (size_t j = 0; j < p; j++) {
        scale[j] = start == 0 ? 1 : -log(mw_random_uniform(&run->random));
        if (start % 2 == 1 && problem->totals[j] > 0)
            scale[j] /= sqrt(problem->totals[j]);
    }
    mw_scale_columns(problem->points.rows, scale, scaled->rows);
    return mw_start_kmeans(run, scaled, partition, &(mw_iteration){.limit = problem->limit});
}

/* Goes on from the model's partition if `is_known`, and otherwise makes the start of that number.
 */
static mw_status descend(mw_run *run, const mw_kmeans_problem *problem, bool is_known, size_t start,
                         mw_kmeans_model model, mw_iteration *outcome)
{
    *outcome = (mw_iteration){.limit = problem->limit};
    if (problem->weighting == MW_KMEANS_PLAIN)
        return (is_known ? mw_improve_kmeans : mw_start_kmeans)(run, &problem->points,
                                                                &model.partition, outcome);
    const size_t mark = mw_mark(run);
    mw_points scaled = problem->points;
    MW_TRY(mw_scratch_matrix(run, scaled.rows.n_rows, scaled.rows.n_columns, &scaled.rows));
    if (!is_known)
        MW_TRY(start_weighted(run, problem, start, &scaled, &model.partition));
    MW_TRY(alternate(run, problem, &scaled, model, outcome));
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    return descend(run, problem, false, start, mw_view_kmeans_model(problem, model), outcome);
}

mw_status mw_search_kmeans(mw_run *run, const mw_kmeans_problem *problem, size_t n_starts,
                           size_t enough_agreeing, mw_best_start *best)
{
    const mw_starts starts = {.count = n_starts,
                              .model_size = model_size(problem),
                              .work = run_start,
                              .problem = problem,
                              .enough_agreeing = enough_agreeing,
                              .agreement = 1e-7};
    return mw_best_of_starts(run, &starts, best);
}

mw_status mw_refit_kmeans(mw_run *run, const mw_kmeans_problem *problem, const mw_partition *known,
                          size_t n_starts, mw_kmeans_model *model, double *loss)
{
    char *best, *trial;
    mw_iteration outcome;
    MW_NEW(run, best, model_size(problem));
    MW_NEW(run, trial, model_size(problem));
    *model = mw_view_kmeans_model(problem, best);
    *loss = INFINITY;
    if (known) {
        memcpy(model->partition.cluster, known->cluster, known->n_units * sizeof *known->cluster);
        MW_TRY(descend(run, problem, true, 0, *model, &outcome));
        *loss = outcome.loss;
    }
    for (size_t start = 0; start < n_starts; start++) {
        MW_TRY(run_start(run, problem, start, trial, &outcome));
        if (outcome.loss < *loss) {
            *loss = outcome.loss;
            memcpy(best, trial, model_size(problem));
        }
    }
    return MW_OK;
}
