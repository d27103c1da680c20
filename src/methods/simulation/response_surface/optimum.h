/* The best settings inside the design, which is the convex hull of the settings that were run. */
#pragma once

#include "methods/simulation/response_surface/experiment.h"

/* Sets `point` (1, the factors, and the covariates at their means) to where the sum of the terms
 * times `coefficients` is least. `on_edge` says that it falls further beyond the design. */
mw_status mw_find_lowest_point(mw_run *run, const mw_experiment *experiment,
                               const double *coefficients, double *point, bool *on_edge);
