/* Minimising a smooth function of many parameters, by NLopt's limited-memory BFGS. */
#pragma once

#include "core/starts.h"

typedef struct mw_smooth_problem {
    size_t n_parameters; /* of like scale */
    /* A loss that is not finite makes the search step back. */
    mw_status (*evaluate)(mw_run *run, void *problem, const double *parameters, double *loss,
                          double *gradient);
    void *problem;
    const double *lower_bounds; /* optional; -INFINITY for a free parameter */
} mw_smooth_problem;

/* Leaves the best point that it saw in `parameters`. `iteration` counts evaluations. */
mw_status mw_minimise(mw_run *run, const mw_smooth_problem *problem, double *parameters,
                      mw_iteration *iteration);
