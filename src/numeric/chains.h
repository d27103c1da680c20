/* Convergence of Markov chains: split R-hat and the effective sample size (Gelman and others 2013,
 * sections 11.4 and 11.5), with Geyer's (1992) initial monotone sequence. */
#pragma once

#include "core/run.h"

/* Draw d of chain c is values[c * chain_stride + d * draw_stride]. */
typedef struct mw_chains {
    const double *values;
    size_t n_chains, n_draws; /* in each chain */
    size_t chain_stride, draw_stride;
} mw_chains;

typedef struct mw_convergence {
    double r_hat, effective_size;
} mw_convergence;

/* A quantity that never varies has an R-hat of 1 and all its draws effective. Chains that each
 * stand still, in different places, have the R-hat MW_STUCK_R_HAT, which caps all others. Both
 * figures are NaN with fewer than four draws a chain. */
enum { MW_STUCK_R_HAT = 1000 };

mw_status mw_diagnose_chains(mw_run *run, mw_chains chains, mw_convergence *convergence);
