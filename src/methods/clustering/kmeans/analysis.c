/* From a table to a result: the fits for each K, their stability, and what is reported. */
#include "methods/clustering/kmeans/analysis.h"

#include "methods/clustering/cases/output.h"
#include "methods/clustering/cases/plane.h"
#include "methods/clustering/cases/predict.h"
#include "methods/clustering/kmeans/contrasts.h"
#include "methods/clustering/kmeans/weights.h"

#include <string.h>

/* By default small data get more starts, and large data stop once a few agree. */
enum { LEAST_STARTS = 10, MOST_STARTS = 100, WORK_OF_STARTS = 2000000, ENOUGH_AGREEING = 3 };
enum { STARTS_OF_A_REPLICATE = 3, STARTS_FOR_ONE_ON_THE_PATH = 10 };

static const double USUAL_BETA = 2;
/* Times a variable's mean sum of squares. Among equally spread variables, one that the clusters
 * explain fully then weighs e^5, or about 150, times as much as noise. */
static const double USUAL_LAMBDA = 5;

typedef struct analysis {
    mw_cases cases;
    mw_kmeans_problem problem; /* but for its number of clusters */
    size_t n_starts;
    mw_candidates candidates;
    mw_best_start *searches; /* for each candidate */
} analysis;

static mw_status check_options(mw_run *run, const mw_kmeans_options *options)
{
    if (options->lambda.given && options->weighting != MW_KMEANS_ENTROPY)
        return mw_fail(run, MW_BAD_USAGE, "--lambda needs --weighting entropy. Add that");
    if (options->beta.given && options->weighting != MW_KMEANS_POWER)
        return mw_fail(run, MW_BAD_USAGE, "--beta needs --weighting power. Add that");
    if (options->beta.given && options->beta.value >= 0 && options->beta.value <= 1)
        return mw_fail(run, MW_BAD_USAGE,
                       "--beta must be above 1 or below 0, since from 0 to 1 no weights are "
                       "best but all on one variable. Try --beta 2");
    return MW_OK;
}

static mw_status pose_problem(mw_run *run, const mw_kmeans_options *options, analysis *job)
{
    const mw_cases *cases = &job->cases;
    double n_varying = 0;
    for (size_t j = 0; j < cases->variables.count; j++)
        n_varying += cases->all.column_loss[j] > 0;
    const double lambda =
        options->lambda.given ? options->lambda.value : USUAL_LAMBDA * n_varying / cases->all.loss;
    const double beta = options->beta.given ? options->beta.value : USUAL_BETA;
    job->problem = (mw_kmeans_problem){.points = cases->points,
                                       .totals = cases->all.column_loss,
                                       .weighting = options->weighting,
                                       .lambda = lambda,
                                       .beta = beta,
                                       .limit = options->iterations};
    if (options->weighting == MW_KMEANS_PLAIN)
        return mw_add_procedure(run, "The rows were clustered by k-means, from k-means++ seeds.");
    const bool is_entropy = options->weighting == MW_KMEANS_ENTROPY;
    const mw_value used = {is_entropy ? "lambda" : "beta", MW_VALUE_NUMBER,
                           .number = is_entropy ? lambda : beta};
    MW_TRY(mw_record_option(run, used));
    MW_TRY(mw_add_number(run, used.name, used.number));
    return mw_add_procedure(run, "The rows were clustered by %s (%s = %.4g).",
                            is_entropy ? "k-means with entropy-regularised variable weights"
                                       : "W-k-means",
                            used.name, used.number);
}

/* The cases in the metric of the fitted weights. */
static mw_status weigh_cases(mw_run *run, const analysis *job, const double *weights,
                             mw_cases *weighed)
{
    const mw_matrix rows = job->cases.points.rows;
    *weighed = job->cases;
    MW_NEW(run, weighed->scale, rows.n_columns);
    MW_TRY(mw_scratch_matrix(run, rows.n_rows, rows.n_columns, &weighed->points.rows));
    mw_kmeans_scale(&job->problem, weights, weighed->scale);
    mw_scale_columns(rows, weighed->scale, weighed->points.rows);
    for (size_t j = 0; j < rows.n_columns; j++)
        weighed->scale[j] *= job->cases.scale[j];
    return mw_find_centre_of_all(run, &weighed->points, &weighed->all);
}

static mw_status score(mw_run *run, const analysis *job, const mw_kmeans_model *model, double loss,
                       mw_size_score *scored)
{
    *scored = (mw_size_score){loss, 1 - loss / job->cases.all.loss};
    if (job->problem.weighting == MW_KMEANS_PLAIN)
        return MW_OK;
    const size_t mark = mw_mark(run);
    mw_cases weighed;
    mw_centres centres;
    MW_TRY(weigh_cases(run, job, model->weights, &weighed));
    MW_TRY(mw_find_centres(run, &weighed.points, &model->partition, &centres));
    scored->explained = 1 - centres.loss / weighed.all.loss;
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status fit_candidates(mw_run *run, analysis *job)
{
    const mw_matrix rows = job->cases.points.rows;
    const size_t affordable = WORK_OF_STARTS / (rows.n_rows * (rows.n_columns + 20));
    const bool stops_early = !run->common->starts.given && affordable < LEAST_STARTS;
    MW_TRY(mw_count_starts(run, (int)MW_MIN(MOST_STARTS, MW_MAX(LEAST_STARTS, affordable)),
                           &job->n_starts));
    MW_NEW(run, job->searches, job->candidates.count);
    for (size_t s = 0; s < job->candidates.count; s++) {
        mw_partition *partition = &job->candidates.partitions[s];
        mw_best_start *best = &job->searches[s];
        mw_kmeans_problem problem = job->problem;
        problem.n_clusters = partition->n_clusters;
        MW_TRY(mw_search_kmeans(run, &problem, job->n_starts, stops_early ? ENOUGH_AGREEING : 0,
                                best));
        const mw_kmeans_model model = mw_view_kmeans_model(&problem, best->model);
        mw_release(run, partition->cluster);
        *partition = model.partition;
        MW_TRY(mw_order_clusters(run, problem.points.masses, partition));
        MW_TRY(
            score(run, job, &model, best->outcomes[best->start].loss, &job->candidates.scores[s]));
    }
    return mw_choose_candidate(run, &job->cases, &job->candidates);
}

/* The fitted partition competes with new starts, so that a poor optimum is not taken for
 * instability. */
static mw_status refit(mw_run *run, const void *argument, const double *multipliers,
                       mw_partition *partitions)
{
    const analysis *job = argument;
    const size_t count = job->candidates.count;
    mw_kmeans_problem problem = job->problem;
    size_t n_distinct;
    MW_TRY(mw_reweight_points(run, &job->problem.points, multipliers, &problem.points));
    MW_TRY(mw_count_distinct(run, &problem.points, partitions[count - 1].n_clusters, NULL,
                             &n_distinct));
    for (size_t s = 0, mark = mw_mark(run); s < count; s++, mw_rewind(run, mark)) {
        const mw_partition *known = &job->candidates.partitions[s];
        mw_kmeans_model model;
        double loss;
        problem.n_clusters = partitions[s].n_clusters = MW_MIN(known->n_clusters, n_distinct);
        MW_TRY(mw_refit_kmeans(run, &problem, known->n_clusters <= n_distinct ? known : NULL,
                               MW_MIN(job->n_starts, STARTS_OF_A_REPLICATE), &model, &loss));
        memcpy(partitions[s].cluster, model.partition.cluster, known->n_units * sizeof(int32_t));
    }
    return MW_OK;
}

static mw_status report_metric(mw_run *run, const mw_cases *cases, const mw_partition *partition,
                               const mw_centres *centres)
{
    mw_plane plane;
    MW_TRY(mw_find_plane(run, cases, &plane));
    MW_TRY(mw_report_plane(run, cases, &plane, NULL));
    return mw_save_clusters(run, cases, partition, centres, (mw_criterion){0});
}

static mw_status report_weighted(mw_run *run, const analysis *job, const mw_centres *plain)
{
    const size_t chosen = job->candidates.chosen;
    mw_kmeans_problem problem = job->problem;
    problem.n_clusters = job->candidates.partitions[chosen].n_clusters;
    const mw_kmeans_model model = mw_view_kmeans_model(&problem, job->searches[chosen].model);
    const size_t mark = mw_mark(run);
    mw_cases weighed;
    mw_centres centres;
    MW_TRY(weigh_cases(run, job, model.weights, &weighed));
    MW_TRY(mw_find_centres(run, &weighed.points, &model.partition, &centres));
    MW_TRY(report_metric(run, &weighed, &model.partition, &centres));
    mw_rewind(run, mark);
    MW_TRY(mw_report_kmeans_weights(run, &job->cases, model.weights, plain->column_loss));
    if (problem.weighting != MW_KMEANS_ENTROPY)
        return MW_OK;
    return mw_report_kmeans_path(run, &job->cases, &problem, &model,
                                 job->candidates.scores[chosen].loss,
                                 job->searches[chosen].n_done / STARTS_FOR_ONE_ON_THE_PATH);
}

static mw_status report(mw_run *run, const analysis *job, const mw_stability *stability)
{
    const mw_cases *cases = &job->cases;
    const mw_partition *partition = &job->candidates.partitions[job->candidates.chosen];
    const bool is_plain = job->problem.weighting == MW_KMEANS_PLAIN;
    mw_centres centres;
    MW_TRY(mw_find_centres(run, &cases->points, partition, &centres));
    MW_TRY(mw_report_clusters(run, cases, stability, &centres));
    MW_TRY(is_plain ? report_metric(run, cases, partition, &centres)
                    : report_weighted(run, job, &centres));
    MW_TRY(mw_report_contrasts(run, cases, &centres));
    MW_TRY(mw_report_validation(run, cases, &job->candidates, stability));
    return mw_report_starts(run, &job->searches[job->candidates.chosen],
                            is_plain ? cases->all.loss : 0);
}

mw_status mw_analyse_by_kmeans(mw_run *run, const mw_data *data, const void *options)
{
    const mw_kmeans_options *asked = options;
    analysis job = {0};
    mw_frame frame;
    MW_TRY(check_options(run, asked));
    MW_TRY(mw_read_frame(run, data, NULL, &frame));
    MW_TRY(mw_take_cases(run, &frame, asked->standardise, asked->weighting != MW_KMEANS_PLAIN,
                         &job.cases));
    MW_TRY(mw_list_candidates(run, &job.cases, asked->k, &job.candidates));
    MW_TRY(pose_problem(run, asked, &job));
    MW_TRY(fit_candidates(run, &job));

    mw_stability stability = mw_plan_stability(&job.cases, &job.candidates, asked->resampling);
    stability.refit = refit;
    stability.problem = &job;
    MW_TRY(mw_assess_stability(run, &stability));
    return report(run, &job, &stability);
}
