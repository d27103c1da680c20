/* Section 2: the generalised k-means algorithm for a fixed partition, and EM for a mixture. Losses
 * are negative log-likelihoods of the standardised values. */
#pragma once

#include "core/starts.h"
#include "methods/clustering/series/pass.h"

typedef struct mw_series_descent {
    mw_series_pass pass; /* as of the solution */
    mw_matrix solution;
    double loss;
    mw_estimation estimation;
    bool has_collapsed; /* a class became too small to be estimated */
} mw_series_descent;

/* Without a partition, it starts from the solution as it is. `weights` may be NULL. */
mw_status mw_begin_descent(mw_run *run, const mw_series_mixture *mixture, const double *weights,
                           const mw_partition *partition, mw_matrix solution,
                           mw_series_descent *descent);

/* The iteration's tolerance is on the change in the loss per series. */
mw_status mw_descend(mw_run *run, mw_series_descent *descent, mw_iteration *iteration);
