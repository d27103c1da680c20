/* Speeds up any iteration that never raises its loss, such as EM or alternating least squares, by
 * squared extrapolation (Varadhan and Roland 2008). */
#pragma once

#include "core/starts.h"

typedef struct mw_descent {
    size_t n_parameters; /* of like scale; keep shares and variances as logarithms */
    /* One iteration, in place, from any finite parameters. `loss` is that of the parameters either
     * before or after it; one that is not finite rejects an extrapolation. */
    mw_status (*step)(mw_run *run, void *problem, double *parameters, double *loss);
    void *problem;
} mw_descent;

/* Each of `iteration`'s iterations takes three steps. `parameters` end as the output of a step,
 * though not always of the last one taken. */
mw_status mw_accelerate(mw_run *run, const mw_descent *descent, double *parameters,
                        mw_iteration *iteration);
