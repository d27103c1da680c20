#pragma once

#include "methods/scaling/sources/cover.h"
#include "numeric/kernel.h"

/* Adds `sign` times an object's similarities to `links`, which is [object][source]. */
MW_DECLARE_KERNEL(void, mw_add_similarities,
                  (const mw_similarities *data, size_t object, double sign, double *links));

/* The sum of the positive squares of base + sign links - the sum of factor[t] times row t of
 * `others`, less a trifle for the negative ones, so that a search can climb out of them. */
MW_DECLARE_KERNEL(double, mw_positive_squares,
                  (const double *base, double sign, const double *links, const double *factors,
                   mw_matrix others));
