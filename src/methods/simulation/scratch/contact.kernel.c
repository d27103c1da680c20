#include "methods/simulation/scratch/axes.h"

enum { N_LANES = MW_N_EDGES + 2 };

/* All edges of one, and two opposite edges of the other, of which each of its faces has one. */
static mw_xyz listed_edge(const mw_tetrahedron *own, const mw_tetrahedron *other, int k)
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
    double xs[N_LANES], ys[N_LANES], zs[N_LANES], widest[N_LANES];
    for (int k = 0; k < N_LANES; k++) {
        const mw_xyz edge = listed_edge(fixed, moving, k);
        xs[k] = edge.x;
        ys[k] = edge.y;
        zs[k] = edge.z;
        widest[k] = -INFINITY;
    }
    for (int e = 0; e < N_LANES; e++) {
        const mw_xyz edge = listed_edge(moving, fixed, e);
#pragma GCC unroll 1 /* unrolled, it would not become vector code */
        for (int k = 0; k < N_LANES; k++) {
            const mw_xyz axis = cross(edge, (mw_xyz){xs[k], ys[k], zs[k]});
            const double per_x = reciprocal(axis.x), y = axis.y * per_x, z = axis.z * per_x;
            const double gap =
                least(along(f[0], y, z), along(f[1], y, z), along(f[2], y, z), along(f[3], y, z)) -
                most(along(m[0], y, z), along(m[1], y, z), along(m[2], y, z), along(m[3], y, z));
            widest[k] = MW_MAX(widest[k], gap);
        }
    }
    const double first = most(widest[0], widest[1], widest[2], widest[3]),
                 second = most(widest[4], widest[5], widest[6], widest[7]);
    return MW_MAX(first, second);
}
