/* Minimising sum_j v_j D_j + penalty, where D_j is variable j's sum of squares within the clusters:
 *
 *     plain      v = 1
 *     entropy    v = w, with the penalty sum_j w_j log(w_j) / lambda
 *     power      v = w^beta
 *
 * The weights w sum to 1. A constant variable, which would take them all, gets none. */
#pragma once

#include "core/starts.h"
#include "methods/clustering/centres/points.h"
#include "methods/clustering/kmeans/kmeans.h"

typedef struct mw_kmeans_problem {
    mw_points points;
    const double *totals; /* each variable's sum of squares about its mean */
    size_t n_clusters;
    mw_kmeans_weighting weighting;
    double lambda, beta;
    int limit;
} mw_kmeans_problem;

/* A view of a task's bytes. */
typedef struct mw_kmeans_model {
    double *weights; /* w; unset for plain k-means */
    mw_partition partition;
} mw_kmeans_model;

mw_kmeans_model mw_view_kmeans_model(const mw_kmeans_problem *problem, void *bytes);

/* Runs the starts as tasks. `enough_agreeing` is as in mw_starts. */
mw_status mw_search_kmeans(mw_run *run, const mw_kmeans_problem *problem, size_t n_starts,
                           size_t enough_agreeing, mw_best_start *best);

/* Within a task: the best of a descent from the partition `known`, if any, and of `n_starts` new
 * ones. */
mw_status mw_refit_kmeans(mw_run *run, const mw_kmeans_problem *problem, const mw_partition *known,
                          size_t n_starts, mw_kmeans_model *model, double *loss);

/* What each variable is multiplied by, so that plain distances are the weighted ones, up to a
 * common factor. */
void mw_kmeans_scale(const mw_kmeans_problem *problem, const double *weights, double *scale);
