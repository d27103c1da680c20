/* Steps that geometry.c and its kernel share. */
#pragma once

#include "methods/simulation/scratch/geometry.h"

/* An edge's two corners, and then the other two. */
static const int EDGES[MW_N_EDGES][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2},
                                         {1, 2, 0, 3}, {1, 3, 0, 2}, {2, 3, 0, 1}};

static inline mw_xyz cross(mw_xyz a, mw_xyz b)
{
    return (mw_xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline mw_xyz edge_of(const mw_tetrahedron *shape, int edge)
{
    return mw_xyz_minus(shape->corner[EDGES[edge][1]], shape->corner[EDGES[edge][0]]);
}

static inline double least(double a, double b, double c, double d)
{
    const double first = MW_MIN(a, b), second = MW_MIN(c, d);
    return MW_MIN(first, second);
}

static inline double most(double a, double b, double c, double d)
{
    const double first = MW_MAX(a, b), second = MW_MAX(c, d);
    return MW_MAX(first, second);
}

/* Any finite axis gives a valid bound, so a divisor need only be kept from zero. */
static inline double reciprocal(double value)
{
    return 1 / (value + copysign(1e-30, value));
}

static inline void project_shadow(const mw_shadow *shadow, double slope, double *low, double *high)
{
    const double *y = shadow->y, *z = shadow->z;
    const double a = z[0] - slope * y[0], b = z[1] - slope * y[1], c = z[2] - slope * y[2],
                 d = z[3] - slope * y[3];
    *low = least(a, b, c, d);
    *high = most(a, b, c, d);
}
