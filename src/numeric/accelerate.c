#include "numeric/accelerate.h"

#include <math.h>
#include <string.h>

/* The longest stride allowed grows by this factor when it pays, and shrinks by it when not. */
static const double GROWTH = 4;

/* The length of the first step over that of the change between the two steps. */
static double natural_stride(const double *start, const double *once, const double *twice, size_t n)
{
    double speed = 0, bend = 0;
    for (size_t i = 0; i < n; i++) {
        const double first = once[i] - start[i], change = twice[i] - once[i] - first;
        speed += first * first;
        bend += change * change;
    }
    return bend > 0 ? sqrt(speed / bend) : 1;
}

/* Overwrites `start`. A stride of 1 leads to `twice`. */
static void extrapolate(double *start, const double *once, const double *twice, size_t n,
                        double stride)
{
    for (size_t i = 0; i < n; i++) {
        const double first = once[i] - start[i], change = twice[i] - once[i] - first;
        start[i] += stride * (2 * first + stride * change);
    }
}

mw_status mw_accelerate(mw_run *run, const mw_descent *descent, double *parameters,
                        mw_iteration *iteration)
{
    const size_t n = descent->n_parameters, bytes = n * sizeof *parameters;
    double *leap, longest = 1;
    MW_NEW_UNSET(run, leap, 2 * n);
    double *once = leap + n;
    while (mw_keep_iterating(run, iteration)) {
        double loss, leap_loss;
        memcpy(leap, parameters, bytes);
        MW_TRY(descent->step(run, descent->problem, parameters, &loss));
        memcpy(once, parameters, bytes);
        MW_TRY(descent->step(run, descent->problem, parameters, &loss));

        const double stride = fmin(fmax(natural_stride(leap, once, parameters, n), 1), longest);
        extrapolate(leap, once, parameters, n, stride);
        MW_TRY(descent->step(run, descent->problem, leap, &leap_loss));
        if (isfinite(leap_loss) && leap_loss <= loss) {
            memcpy(parameters, leap, bytes);
            loss = leap_loss;
            longest *= stride == longest ? GROWTH : 1;
        } else {
            longest = fmax(stride / GROWTH, 1);
        }
        MW_TRY(mw_record_loss(run, iteration, loss));
    }
    mw_release(run, leap);
    return MW_OK;
}
