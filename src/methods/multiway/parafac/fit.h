/* The best PARAFAC model of one rank, from several starts. It adds nothing to the result. */
#pragma once

#include "methods/multiway/parafac/model.h"

/* Zeroed members take their defaults. */
typedef struct mw_parafac_effort {
    size_t n_starts; /* by default as many as it takes for enough of them to agree */
    int iterations;
    double tolerance;
    double polishing_slack; /* a looser tolerance for the whole array alone */
} mw_parafac_effort;

typedef struct mw_parafac_fit {
    mw_components components; /* arranged */
    double loss;
    mw_best_start starts;
} mw_parafac_fit;

mw_status mw_fit_parafac(mw_run *run, const mw_parafac_problem *problem, mw_parafac_effort effort,
                         mw_parafac_fit *fit);
