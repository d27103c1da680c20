/* Small loops over vectors, inline because they are mostly short. */
#pragma once

#include <math.h>
#include <stddef.h>

static inline double mw_squared_distance(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sum;
}

/* The first of the values farthest from 0, with its sign: what an axis is oriented by. */
static inline double mw_farthest_from_zero(const double *values, size_t count, size_t stride)
{
    double farthest = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i * stride]) > fabs(farthest))
            farthest = values[i * stride];
    return farthest;
}

/* Of the values that are not NaN; NaN if there is none. */
static inline double mw_observed_mean(const double *values, size_t count, size_t stride)
{
    double sum = 0, n_observed = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i * stride])) {
            sum += values[i * stride];
            n_observed++;
        }
    return n_observed > 0 ? sum / n_observed : NAN;
}
