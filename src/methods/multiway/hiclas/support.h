/* How sure the parts of a solution are. */
#pragma once

#include "methods/multiway/hiclas/solution.h"

enum { HC_LEAST_DRAWS = 4 }; /* for R-hat */

/* All zeros. */
mw_status mw_hc_new_support(mw_run *run, const hc_solution *solution, hc_support *support);

/* Closes the model of `draw`, and aligns it with the solution's. */
mw_status mw_hc_conform(const hc_solution *solution, hc_work *draw);

/* Counts a model that conforms. */
void mw_hc_tally(const hc_solution *solution, const hc_model *draw, mw_random *random,
                 hc_support *support);

void mw_hc_divide_support(hc_support *support, size_t n_draws);

/* Each fills in `solution->support`, and adds its own statistics and tables to the result. */
mw_status mw_hc_bootstrap(mw_run *run, hc_solution *solution);
mw_status mw_hc_sample_posterior(mw_run *run, hc_solution *solution);
