/* Delaunay tessellations, by Qhull. */
#pragma once

#include "methods/simulation/scratch/geometry.h"

/* Indices of points. */
typedef struct mw_simplex {
    int32_t corner[4];
} mw_simplex;

static inline mw_tetrahedron mw_shape_of(const mw_xyz *points, mw_simplex simplex)
{
    const int32_t *c = simplex.corner;
    return (mw_tetrahedron){{points[c[0]], points[c[1]], points[c[2]], points[c[3]]}};
}

/* Random points give under 7 simplices each. */
static inline size_t mw_room_for_simplices(size_t n_points)
{
    return 7 * n_points + 400;
}

/* Fills the convex hull of the points with simplices, none of them flat. */
mw_status mw_tessellate(mw_run *run, const mw_xyz *points, size_t n_points, mw_simplex *simplices,
                        size_t *n_simplices);
