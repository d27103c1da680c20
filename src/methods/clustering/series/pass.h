/* One pass over the series does step B, and sums what step A needs while they are in the cache. */
#pragma once

#include "methods/clustering/series/mixture.h"

/* The columns of a class's sums: its series, their weight, and then each model's statistics. */
enum { MW_SUM_OF_SERIES, MW_SUM_OF_WEIGHTS, MW_SUMS_OF_STATISTICS };

typedef struct mw_series_pass {
    const mw_series_mixture *mixture;
    const double *weights; /* of the series; may be NULL */
    bool is_crisp;         /* as in a fixed partition; otherwise posterior probabilities */
    mw_matrix memberships; /* classes by series */
    mw_matrix sums;        /* optional; the memberships then end up multiplied by the weights */
} mw_series_pass;

/* Sets the memberships, the sums and the loss from a solution. */
mw_status mw_pass_over_series(mw_run *run, const mw_series_pass *pass, mw_matrix solution,
                              double *loss);

/* Sets the sums from the memberships as they are. */
mw_status mw_sum_over_series(mw_run *run, const mw_series_pass *pass);

static inline mw_status mw_assign_series(mw_run *run, const mw_series_mixture *mixture,
                                         const double *weights, mw_matrix solution, bool crisp,
                                         mw_matrix memberships, double *loss)
{
    return mw_pass_over_series(run, &(mw_series_pass){mixture, weights, crisp, memberships},
                               solution, loss);
}
