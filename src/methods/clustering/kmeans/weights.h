/* The variables' weights in a result. */
#pragma once

#include "methods/clustering/cases/cases.h"
#include "methods/clustering/kmeans/fit.h"

/* The table `weights`, its view and a finding. `within` is each variable's sum of squares within
 * the clusters. */
mw_status mw_report_kmeans_weights(mw_run *run, const mw_cases *cases, const double *weights,
                                   const double *within);

/* The table `path` and its view: the weights at multiples of the problem's lambda, each refitted
 * from `fitted` and from `n_starts` new starts. */
mw_status mw_report_kmeans_path(mw_run *run, const mw_cases *cases,
                                const mw_kmeans_problem *problem, const mw_kmeans_model *fitted,
                                double loss, size_t n_starts);
