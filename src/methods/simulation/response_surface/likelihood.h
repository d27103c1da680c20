/* The likelihood of a regression with an optional random intercept, from a summary of the runs
 * whose size does not depend on their number.
 *
 * Let theta be the groups' standard deviation over the residual one. Then generalised least squares
 * is ordinary least squares on the deviations from the groups' means, together with those means
 * times the root of n / (1 + n theta^2) for a group of n runs. */
#pragma once

#include "methods/simulation/response_surface/experiment.h"
#include "numeric/least_squares.h"

typedef struct mw_run_summary {
    size_t n_runs, n_groups; /* that have the response; no groups without a random intercept */
    mw_matrix variables;     /* the terms and the response, on a few cases that stand for all */
    double *group_size;      /* of each case, if it stands for means; else 0 */
    double *n_of_size;       /* how many groups have that size, at the first of their cases */
    size_t *runs_in_group;
    mw_matrix group_means;
    double total_ss; /* about the mean */
    double least_ss; /* a residual sum of squares below this is rounding error */
} mw_run_summary;

/* Fails if the runs cannot estimate all the terms. */
mw_status mw_summarise_runs(mw_run *run, const mw_experiment *experiment,
                            const mw_response *response, mw_run_summary *summary);

/* Theta is searched as `spread`, on which the likelihood is even and of like curvature everywhere.
 */
#define MW_SPREAD_STEP 0.35
double mw_theta_of(const mw_run_summary *summary, double spread);

/* Fits the terms that are `kept`. */
mw_status mw_fit_at_spread(mw_run *run, const mw_run_summary *summary, const bool *kept,
                           double spread, mw_least_squares *fit);

/* -2 log-likelihood, with the residual variance at its best. */
double mw_deviance(const mw_run_summary *summary, double spread, double residual_ss);

/* Moves `*spread` downhill to the least deviance, or with `restricted` to the least REML criterion.
 */
mw_status mw_find_best_spread(mw_run *run, const mw_run_summary *summary, const bool *kept,
                              bool restricted, double *spread, double *criterion);
