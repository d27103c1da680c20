/* One object's matches against a stretch of the others. */
#pragma once

#include "numeric/kernel.h"

/* For each of the others, or summed over them. */
typedef struct mw_gain_sums {
    double *fitted, *observed, *wins;
} mw_gain_sums;

/* Adds the object's gains to `own` and its losses to `others`. A fitted gain above `least` is a
 * win. Returns the sum of the squared net flows. */
MW_DECLARE_KERNEL(double, mw_add_gains,
                  (const double *fitted, const double *inflows, const double *outflows,
                   size_t count, double least, mw_gain_sums own, mw_gain_sums others));
