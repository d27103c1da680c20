#include "methods/simulation/scratch/grain.h"

#include "methods/simulation/scratch/delaunay.h"

#include <stdlib.h>

enum { MOST_VERTICES = 24 };

/* On each of the 12 edges of the cube from -1 to 1, a cut leaves two vertices. Those of a whole
 * cube, or of a cuboctahedron, coincide. */
static size_t list_vertices(double truncation, mw_xyz *points)
{
    size_t count = 0;
    for (unsigned corner = 0; corner < 8; corner++)
        for (unsigned axis = 0; axis < (truncation == 0 ? 1U : 3U); axis++) {
            double p[3] = {corner & 1U ? 1 : -1, corner & 2U ? 1 : -1, corner & 4U ? 1 : -1};
            if (truncation == 1 && p[axis] < 0)
                continue;
            p[axis] *= 1 - truncation;
            points[count++] = (mw_xyz){p[0], p[1], p[2]};
        }
    return count;
}

static double draw_coordinate(mw_random *random)
{
    return 2 * mw_random_uniform(random) - 1;
}

static mw_xyz draw_inner_point(double truncation, mw_random *random)
{
    mw_xyz p;
    do {
        p.x = draw_coordinate(random);
        p.y = draw_coordinate(random);
        p.z = draw_coordinate(random);
    } while (fabs(p.x) + fabs(p.y) + fabs(p.z) >= 3 - truncation);
    return p;
}

/* Every orientation is as likely as any other. */
static mw_xyz draw_angles(mw_random *random)
{
    mw_xyz angles;
    angles.x = 180 * draw_coordinate(random);
    angles.y = asin(draw_coordinate(random)) * 180 / M_PI;
    angles.z = 180 * draw_coordinate(random);
    return angles;
}

static void turn(double *a, double *b, double degrees)
{
    const double sine = sin(degrees * M_PI / 180), cosine = cos(degrees * M_PI / 180), old = *a;
    *a = cosine * old - sine * *b;
    *b = sine * old + cosine * *b;
}

/* Scales and turns the points, moves them to the start, and gives their height. */
static double place_points(double size, mw_xyz angles, mw_xyz *points, size_t count)
{
    double front = 0, tip = 0;
    for (mw_xyz *p = points; p < points + count; p++) {
        *p = mw_xyz_between((mw_xyz){0}, *p, size / 2);
        turn(&p->y, &p->z, angles.x);
        turn(&p->z, &p->x, angles.y);
        turn(&p->x, &p->y, angles.z);
        front = MW_MAX(front, p->x);
        tip = MW_MIN(tip, p->z);
    }
    for (mw_xyz *p = points; p < points + count; p++)
        *p = mw_xyz_minus(*p, (mw_xyz){front, 0, tip});
    return -2 * tip;
}

static void measure(mw_grain_simplex *simplex)
{
    simplex->box = mw_tetrahedron_box(&simplex->shape);
    simplex->volume = mw_tetrahedron_volume(&simplex->shape);
    mw_cast_shadow(&simplex->shape, &simplex->shadow);
}

static int lower_first(const void *first, const void *second)
{
    const mw_grain_simplex *a = first, *b = second;
    if (a->first_low != b->first_low)
        return a->first_low < b->first_low ? -1 : 1;
    return (a->volume < b->volume) - (a->volume > b->volume);
}

mw_status mw_make_grain(mw_run *run, const mw_scratch_options *settings, mw_random random,
                        mw_grain *grain)
{
    mw_xyz *points;
    mw_simplex *simplices;
    grain->angles = (mw_xyz){settings->angle_x, settings->angle_y, settings->angle_z};
    if (settings->random_orientation)
        grain->angles = draw_angles(&random);
    MW_NEW_UNSET(run, points, MOST_VERTICES + (size_t)settings->grain_points);
    size_t n_points = list_vertices(settings->truncation, points);
    for (int i = 0; i < settings->grain_points; i++)
        points[n_points++] = draw_inner_point(settings->truncation, &random);
    MW_NEW_UNSET(run, simplices, mw_room_for_simplices(n_points));
    MW_TRY(mw_tessellate(run, points, n_points, simplices, &grain->count));

    grain->height = place_points(settings->grain_size, grain->angles, points, n_points);
    MW_NEW(run, grain->simplices, grain->count);
    for (size_t l = 0; l < grain->count; l++) {
        mw_grain_simplex *simplex = &grain->simplices[l];
        simplex->shape = mw_shape_of(points, simplices[l]);
        measure(simplex);
        simplex->first_low = simplex->box.low.z;
    }
    qsort(grain->simplices, grain->count, sizeof *grain->simplices, lower_first);
    return MW_OK;
}

/* Each corner below the new floor retreats to it, along its edge to the highest corner. */
void mw_wear_simplex(mw_grain_simplex *simplex, double loss)
{
    const double floor = simplex->box.low.z + loss;
    mw_xyz *corners = simplex->shape.corner, top = corners[0];
    for (int c = 1; c < 4; c++)
        top = corners[c].z > top.z ? corners[c] : top;
    if (floor >= top.z) {
        simplex->volume = 0;
        return;
    }
    for (mw_xyz *corner = corners; corner < corners + 4; corner++)
        if (corner->z < floor)
            *corner = mw_xyz_between(*corner, top, (floor - corner->z) / (top.z - corner->z));
    measure(simplex);
}

double mw_grain_volume(const mw_grain *grain)
{
    double volume = 0;
    for (size_t l = 0; l < grain->count; l++)
        volume += grain->simplices[l].volume;
    return volume;
}

double mw_grain_tip(const mw_grain *grain)
{
    double tip = grain->height;
    for (size_t l = 0; l < grain->count && grain->simplices[l].first_low < tip; l++)
        if (grain->simplices[l].volume > 0)
            tip = MW_MIN(tip, grain->simplices[l].box.low.z);
    return tip;
}
