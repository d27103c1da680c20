/* Stepwise selection by AIC in both directions, under the rules of R's step(). */
#pragma once

#include "methods/simulation/response_surface/likelihood.h"

typedef struct mw_selection_step {
    int32_t term; /* MW_MISSING_CODE for the start */
    bool was_added;
    double aic;
} mw_selection_step;

typedef struct mw_term_selection {
    bool *kept;
    size_t n_kept;
    double aic, spread; /* by maximum likelihood */
    size_t n_steps;
    mw_selection_step *steps;
} mw_term_selection;

mw_status mw_select_terms(mw_run *run, const mw_experiment *experiment,
                          const mw_run_summary *summary, const mw_response_surface_options *options,
                          mw_term_selection *selection);
