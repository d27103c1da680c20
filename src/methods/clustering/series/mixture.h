/* Section 2: the generalised k-means algorithm for a fixed partition, and EM for a mixture. Losses
 * are negative log-likelihoods of the standardised values. */
#pragma once

#include "core/starts.h"
#include "methods/clustering/series/model.h"

/* The class models of all the variables, which are independent within a class. A solution has a row
 * for each class: the logarithm of its share, and then each model's parameters. */
typedef struct mw_series_mixture {
    mw_series_design design;
    const mw_panel *panel;
    size_t n_models;
    mw_class_model **models;
    size_t size, n_own, n_common;
    double least_size, log_unit;
    double *ones; /* for each series, so that BLAS can do sums and fills */
} mw_series_mixture;

mw_status mw_make_series_mixture(mw_run *run, const mw_series_design *design, const mw_panel *panel,
                                 mw_series_mixture *mixture);

/* The columns of a solution that one of the models has. */
mw_matrix mw_parameters_of(const mw_series_mixture *mixture, size_t model, mw_matrix solution);

typedef struct mw_series_descent {
    const mw_series_mixture *mixture;
    const double *weights; /* of the series; may be NULL */
    mw_matrix solution;
    mw_estimation estimation; /* whose weights are the memberships times the series' weights */
    bool has_collapsed;       /* a class became too small to be estimated */
} mw_series_descent;

/* Without a partition, it starts from the solution as it is. */
mw_status mw_begin_descent(mw_run *run, const mw_series_mixture *mixture, const double *weights,
                           const mw_partition *partition, mw_matrix solution,
                           mw_series_descent *descent);

/* The iteration's tolerance is on the change in the loss per series. */
mw_status mw_descend(mw_run *run, mw_series_descent *descent, mw_iteration *iteration);

/* Memberships, classes by series, and the loss: `crisp` ones as in a fixed partition, or else
 * posterior probabilities. */
mw_status mw_assign_series(mw_run *run, const mw_series_mixture *mixture, const double *weights,
                           mw_matrix solution, bool crisp, mw_matrix memberships, double *loss);
