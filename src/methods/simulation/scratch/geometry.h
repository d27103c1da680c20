/* Tetrahedra, of which one moves along x and meets another. */
#pragma once

#include "numeric/kernel.h"

#include <math.h>

typedef struct mw_xyz {
    double x, y, z;
} mw_xyz;

typedef struct mw_tetrahedron {
    mw_xyz corner[4];
} mw_tetrahedron;

typedef struct mw_box {
    mw_xyz low, high;
} mw_box;

static inline mw_xyz mw_xyz_minus(mw_xyz a, mw_xyz b)
{
    return (mw_xyz){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double mw_xyz_dot(mw_xyz a, mw_xyz b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* The point at `share` of the way from a to b. */
static inline mw_xyz mw_xyz_between(mw_xyz a, mw_xyz b, double share)
{
    return (mw_xyz){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y),
                    a.z + share * (b.z - a.z)};
}

static inline mw_tetrahedron mw_shift_tetrahedron(mw_tetrahedron shape, mw_xyz by)
{
    for (mw_xyz *corner = shape.corner; corner < shape.corner + 4; corner++)
        *corner = (mw_xyz){corner->x + by.x, corner->y + by.y, corner->z + by.z};
    return shape;
}

double mw_tetrahedron_volume(const mw_tetrahedron *shape);
mw_xyz mw_tetrahedron_centre(const mw_tetrahedron *shape);
mw_box mw_tetrahedron_box(const mw_tetrahedron *shape);

/* The volume of `fixed` that `moving` passes through as it travels `stroke` along x. A stroke of 0
 * gives their plain intersection. */
double mw_swept_intersection(const mw_tetrahedron *moving, double stroke,
                             const mw_tetrahedron *fixed);

/* Vector code handles the edges with two more, which repeat others. */
enum { MW_N_EDGES = 6, MW_EDGE_LANES = 8 };

/* A tetrahedron seen along x: its corners, and the range of z - slope y for each edge's slope. */
typedef struct mw_shadow {
    double y[4], z[4];
    double slope[MW_EDGE_LANES], low[MW_EDGE_LANES], high[MW_EDGE_LANES];
} mw_shadow;

void mw_cast_shadow(const mw_tetrahedron *shape, mw_shadow *shadow);

typedef struct mw_descent {
    double enter, leave;
} mw_descent;

/* How far `moving` must sink for two shadows that share a range of y to overlap, and to part. */
MW_DECLARE_KERNEL(mw_descent, mw_overlapping_descent,
                  (const mw_shadow *moving, const mw_shadow *fixed));

/* How far `moving` travels along x until it touches `fixed`, given that their shadows overlap. */
MW_DECLARE_KERNEL(double, mw_distance_to_contact,
                  (const mw_tetrahedron *moving, const mw_tetrahedron *fixed));
