/* One response's model, and how well it fits. */
#pragma once

#include "methods/simulation/response_surface/stepwise.h"

typedef struct mw_surface {
    const mw_response *response;
    mw_run_summary summary;
    mw_term_selection selection;
    double *coefficients; /* 0 for a term that was dropped */
    mw_matrix root;       /* root root' times the residual variance is their covariance */
    double residual_sd, theta;
    double loss; /* the residual sum of squares, or with groups the REML criterion */
    double *group_effects;
    double *fitted, *left_out; /* for each run; NaN where there is none */
    double r2;
    double loo_r2;         /* NaN if some run alone determines a term */
    double cv_r2, cv_rmse; /* NaN without --cv */
    double ceiling;        /* NaN without replicates */
    double lack_of_fit_p;  /* NaN without them, or with groups or covariates */
} mw_surface;

/* Chooses the terms, and sets the members up to `group_effects`. */
mw_status mw_estimate_surface(mw_run *run, const mw_experiment *experiment,
                              const mw_response_surface_options *options,
                              const mw_response *response, mw_surface *surface);

/* Run i's fitted value. It leaves the run's terms in `terms`. */
double mw_fit_run(const mw_experiment *experiment, const mw_surface *surface, size_t i,
                  double *terms);

/* Estimates, and sets the rest. */
mw_status mw_fit_surface(mw_run *run, const mw_experiment *experiment,
                         const mw_response_surface_options *options, const mw_response *response,
                         mw_surface *surface);
