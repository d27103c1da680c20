#include "methods/simulation/scratch/axes.h"

static double most_of_lanes(const double lanes[MW_EDGE_LANES])
{
    const double first = most(lanes[0], lanes[1], lanes[2], lanes[3]),
                 second = most(lanes[4], lanes[5], lanes[6], lanes[7]);
    return MW_MAX(first, second);
}

/* Two convex shapes overlap unless the normal of an edge separates them. */
mw_descent MW_KERNEL(mw_overlapping_descent)(const mw_shadow *moving, const mw_shadow *fixed)
{
    double enter[MW_EDGE_LANES], minus_leave[MW_EDGE_LANES];
#pragma GCC unroll 1 /* unrolled, it would not become vector code */
    for (int e = 0; e < MW_EDGE_LANES; e++) {
        double fixed_low, fixed_high, moving_low, moving_high;
        project_shadow(fixed, moving->slope[e], &fixed_low, &fixed_high);
        project_shadow(moving, fixed->slope[e], &moving_low, &moving_high);
        enter[e] = MW_MAX(moving->low[e] - fixed_high, moving_low - fixed->high[e]);
        minus_leave[e] = MW_MAX(fixed_low - moving->high[e], fixed->low[e] - moving_high);
    }
    return (mw_descent){most_of_lanes(enter), -most_of_lanes(minus_leave)};
}

/* All edges of one, and two opposite edges of the other, of which each of its faces has one. */
static inline mw_xyz listed_edge(const mw_tetrahedron *own, const mw_tetrahedron *other, int k)
{
    return k < MW_N_EDGES ? edge_of(own, k) : edge_of(other, k == MW_N_EDGES ? 0 : MW_N_EDGES - 1);
}

static double along(mw_xyz point, double y_weight, double z_weight)
{
    return point.x + y_weight * point.y + z_weight * point.z;
}

/* The widest gap, measured along x, on the axes that can separate two tetrahedra: the normals of
 * their faces, and of an edge of each. All are cross products of two listed edges. */
double MW_KERNEL(mw_distance_to_contact)(const mw_tetrahedron *moving, const mw_tetrahedron *fixed)
{
    const mw_xyz *m = moving->corner, *f = fixed->corner;
    double xs[MW_EDGE_LANES], ys[MW_EDGE_LANES], zs[MW_EDGE_LANES], widest[MW_EDGE_LANES];
    mw_xyz edges[MW_EDGE_LANES];
#pragma GCC unroll 8
    for (int k = 0; k < MW_EDGE_LANES; k++) {
        const mw_xyz edge = listed_edge(fixed, moving, k);
        edges[k] = listed_edge(moving, fixed, k);
        xs[k] = edge.x;
        ys[k] = edge.y;
        zs[k] = edge.z;
        widest[k] = -INFINITY;
    }
    for (int e = 0; e < MW_EDGE_LANES; e++) {
#pragma GCC unroll 1
        for (int k = 0; k < MW_EDGE_LANES; k++) {
            const mw_xyz axis = cross(edges[e], (mw_xyz){xs[k], ys[k], zs[k]});
            const double per_x = reciprocal(axis.x), y = axis.y * per_x, z = axis.z * per_x;
            const double gap =
                least(along(f[0], y, z), along(f[1], y, z), along(f[2], y, z), along(f[3], y, z)) -
                most(along(m[0], y, z), along(m[1], y, z), along(m[2], y, z), along(m[3], y, z));
            widest[k] = MW_MAX(widest[k], gap);
        }
    }
    return most_of_lanes(widest);
}
