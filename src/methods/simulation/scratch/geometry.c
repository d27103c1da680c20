#include "methods/simulation/scratch/axes.h"

/* Of the face opposite a corner; it may point either way. */
static mw_xyz face_normal(const mw_tetrahedron *shape, int opposite)
{
    const mw_xyz *corner = shape->corner, base = corner[(opposite + 1) % 4];
    return cross(mw_xyz_minus(corner[(opposite + 2) % 4], base),
                 mw_xyz_minus(corner[(opposite + 3) % 4], base));
}

double mw_tetrahedron_volume(const mw_tetrahedron *shape)
{
    return fabs(mw_xyz_dot(face_normal(shape, 0), edge_of(shape, 0))) / 6;
}

mw_xyz mw_tetrahedron_centre(const mw_tetrahedron *shape)
{
    const mw_xyz *c = shape->corner;
    return mw_xyz_between(mw_xyz_between(c[0], c[1], 0.5), mw_xyz_between(c[2], c[3], 0.5), 0.5);
}

mw_box mw_tetrahedron_box(const mw_tetrahedron *shape)
{
    const mw_xyz a = shape->corner[0], b = shape->corner[1], c = shape->corner[2],
                 d = shape->corner[3];
    return (mw_box){
        {least(a.x, b.x, c.x, d.x), least(a.y, b.y, c.y, d.y), least(a.z, b.z, c.z, d.z)},
        {most(a.x, b.x, c.x, d.x), most(a.y, b.y, c.y, d.y), most(a.z, b.z, c.z, d.z)}};
}

enum { MOST_PLANES = 4 + MW_N_EDGES };

/* The points p with normal . p <= offset. */
typedef struct half_space {
    mw_xyz normal;
    double offset;
} half_space;

static double clipped_volume(const mw_tetrahedron *shape, const half_space *plane,
                             const half_space *end);

static double clipped_prism_volume(const mw_xyz a[3], const mw_xyz b[3], const half_space *plane,
                                   const half_space *end)
{
    return clipped_volume(&(mw_tetrahedron){{a[0], a[1], a[2], b[0]}}, plane, end) +
           clipped_volume(&(mw_tetrahedron){{a[1], a[2], b[0], b[1]}}, plane, end) +
           clipped_volume(&(mw_tetrahedron){{a[2], b[0], b[1], b[2]}}, plane, end);
}

/* A plane leaves of a tetrahedron a smaller one, or a prism of three. The volume is continuous in
 * the corners' heights over the plane, so touching and coplanar faces need no tolerance. */
static double clipped_volume(const mw_tetrahedron *shape, const half_space *plane,
                             const half_space *end)
{
    if (plane == end)
        return mw_tetrahedron_volume(shape);
    mw_xyz p[4]; /* those inside come first */
    double height[4];
    int n_inside = 0, n_outside = 0;
    for (int c = 0; c < 4; c++) {
        const double over = mw_xyz_dot(plane->normal, shape->corner[c]) - plane->offset;
        const int place = over < 0 ? n_inside++ : 3 - n_outside++;
        p[place] = shape->corner[c];
        height[place] = over;
    }
#define CUT(in, out) mw_xyz_between(p[in], p[out], height[in] / (height[in] - height[out]))
    switch (n_inside) {
    case 0:
        return 0;
    case 1:
        return clipped_volume(&(mw_tetrahedron){{p[0], CUT(0, 1), CUT(0, 2), CUT(0, 3)}}, plane + 1,
                              end);
    case 2:
        return clipped_prism_volume((mw_xyz[]){p[0], CUT(0, 2), CUT(0, 3)},
                                    (mw_xyz[]){p[1], CUT(1, 2), CUT(1, 3)}, plane + 1, end);
    case 3:
        return clipped_prism_volume(p, (mw_xyz[]){CUT(0, 3), CUT(1, 3), CUT(2, 3)}, plane + 1, end);
    default:
        return clipped_volume(shape, plane + 1, end);
    }
#undef CUT
}

static half_space face_of(const mw_tetrahedron *shape, int opposite)
{
    const mw_xyz on_face = shape->corner[(opposite + 1) % 4];
    mw_xyz normal = face_normal(shape, opposite);
    if (mw_xyz_dot(normal, mw_xyz_minus(shape->corner[opposite], on_face)) > 0)
        normal = mw_xyz_minus((mw_xyz){0}, normal);
    return (half_space){normal, mw_xyz_dot(normal, on_face)};
}

/* Leaves out the planes that miss the shape, and starts with those that do not split it further. */
static double intersection_volume(const mw_tetrahedron *shape, const half_space *planes,
                                  const half_space *end)
{
    half_space ordered[2 * MOST_PLANES], *first = ordered + MOST_PLANES, *last = first;
    for (const half_space *plane = planes; plane < end; plane++) {
        int n_inside = 0;
        for (int c = 0; c < 4; c++)
            n_inside += mw_xyz_dot(plane->normal, shape->corner[c]) < plane->offset;
        if (n_inside == 0)
            return 0;
        if (n_inside < 4)
            *(n_inside == 1 ? --first : last++) = *plane;
    }
    return clipped_volume(shape, first, last);
}

double mw_swept_intersection(const mw_tetrahedron *moving, double stroke,
                             const mw_tetrahedron *fixed)
{
    half_space faces[4], planes[MOST_PLANES], *end = planes;
    for (int f = 0; f < 4; f++)
        faces[f] = face_of(moving, f);
    /* An edge between a front and a back face sweeps out a side. */
    for (int e = 0; e < MW_N_EDGES && stroke > 0; e++) {
        const mw_xyz a = faces[EDGES[e][2]].normal, b = faces[EDGES[e][3]].normal;
        if (a.x * b.x < 0) {
            const mw_xyz normal = mw_xyz_between(a, b, a.x / (a.x - b.x));
            *end++ = (half_space){normal, mw_xyz_dot(normal, moving->corner[EDGES[e][0]])};
        }
    }
    for (const half_space *face = faces; face < faces + 4; face++)
        *end++ = (half_space){face->normal, face->offset + MW_MAX(face->normal.x, 0) * stroke};
    return intersection_volume(fixed, planes, end);
}

void mw_cast_shadow(const mw_tetrahedron *shape, mw_shadow *shadow)
{
    for (int c = 0; c < 4; c++) {
        shadow->y[c] = shape->corner[c].y;
        shadow->z[c] = shape->corner[c].z;
    }
#pragma GCC unroll 6
    for (int e = 0; e < MW_N_EDGES; e++) {
        const mw_xyz edge = edge_of(shape, e);
        shadow->slope[e] = edge.z * reciprocal(edge.y);
    }
    for (int e = MW_N_EDGES; e < MW_EDGE_LANES; e++)
        shadow->slope[e] = shadow->slope[0];
    for (int e = 0; e < MW_EDGE_LANES; e++)
        project_shadow(shadow, shadow->slope[e], &shadow->low[e], &shadow->high[e]);
}
