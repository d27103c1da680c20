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
