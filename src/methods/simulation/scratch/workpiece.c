#include "methods/simulation/scratch/workpiece.h"

#include "core/parallel.h"

#include <string.h>

/* In grain sizes: the ring's width, above a cube's diagonal, and its height under the groove. */
static const double RING_WIDTH = 1.8, RING_FLOOR = 0.4;

/* Points are drawn up to so many spacings outside, and moved onto the surface, so that its
 * simplices are no larger than the others. */
static const double MARGIN = 0.35;

/* Simplices for each point inside, and on the surface. */
static const double PER_INNER_POINT = 6.77, PER_OUTER_POINT = 3.3;

/* Sectors are tessellated apart, which is quicker, parallel and open to interrupts. */
enum { SECTOR_POINTS = 256, N_FIXED_POINTS = 9 };

/* Its length, width and height. */
static mw_xyz ring_size(const mw_scratch_options *settings)
{
    return (mw_xyz){M_PI * settings->diameter, RING_WIDTH * settings->grain_size,
                    MW_MM_PER_MICRON * settings->total_depth + RING_FLOOR * settings->grain_size};
}

static double count_points(mw_xyz size, double spacing, double margin)
{
    return (size.x / spacing + 2 * margin) * (size.y / spacing + 2 * margin) *
           (size.z / spacing + 2 * margin);
}

static double count_tetrahedra(mw_xyz size, double spacing)
{
    const double n_inner = count_points(size, spacing, 0);
    return PER_INNER_POINT * n_inner +
           PER_OUTER_POINT * (count_points(size, spacing, MARGIN) - n_inner);
}

static double find_spacing(const mw_scratch_options *settings)
{
    if (!settings->tetrahedra.given)
        return settings->spacing;
    const mw_xyz size = ring_size(settings);
    double spacing = size.z;
    for (int step = 0; step < 50; step++)
        spacing *= cbrt(count_tetrahedra(size, spacing) / settings->tetrahedra.value);
    return spacing;
}

double mw_expected_tetrahedra(const mw_scratch_options *settings)
{
    return count_tetrahedra(ring_size(settings), find_spacing(settings));
}

typedef struct sectors {
    mw_workpiece *workpiece;
    const mw_random *random;
    mw_xyz size; /* of one */
    double margin;
    size_t most_points, room; /* of one */
    size_t *n_simplices;
} sectors;

static double draw_coordinate(mw_random *random, double extent, double margin, int *n_moved)
{
    const double value = (extent + 2 * margin) * mw_random_uniform(random) - margin;
    *n_moved += value <= 0 || value >= extent;
    return MW_MIN(MW_MAX(value, 0), extent);
}

/* The corners and the centre of a sector at the origin, and then uniform points. */
static size_t draw_points(const sectors *ring, mw_random random, mw_xyz *points)
{
    const mw_xyz size = ring->size;
    size_t count = 0;
    for (unsigned c = 0; c < 8; c++)
        points[count++] = (mw_xyz){c & 1U ? size.x : 0, c & 2U ? size.y : 0, c & 4U ? size.z : 0};
    points[count++] = mw_xyz_between((mw_xyz){0}, size, 0.5);
    for (size_t i = N_FIXED_POINTS; i < ring->most_points; i++) {
        int n_moved = 0;
        points[count].x = draw_coordinate(&random, size.x, ring->margin, &n_moved);
        points[count].y = draw_coordinate(&random, size.y, ring->margin, &n_moved);
        points[count].z = draw_coordinate(&random, size.z, ring->margin, &n_moved);
        count += n_moved < 3;
    }
    return count;
}

static mw_status tessellate_sector(mw_run *run, void *argument, size_t sector, size_t end)
{
    (void)end;
    const sectors *ring = argument;
    const size_t first_point = sector * ring->most_points;
    mw_xyz *points = ring->workpiece->points + first_point;
    mw_simplex *simplices = ring->workpiece->simplices + sector * ring->room;
    const size_t n_points =
        draw_points(ring, mw_random_branch(ring->random, "sector", sector), points);
    MW_TRY(mw_tessellate(run, points, n_points, simplices, &ring->n_simplices[sector]));
    const mw_xyz origin = {-(double)sector * ring->size.x, ring->size.y / 2, ring->size.z};
    for (size_t i = 0; i < n_points; i++)
        points[i] = mw_xyz_minus(points[i], origin);
    for (size_t j = 0; j < ring->n_simplices[sector]; j++)
        for (int c = 0; c < 4; c++)
            simplices[j].corner[c] += (int32_t)first_point;
    return MW_OK;
}

static mw_status tessellate_ring(mw_run *run, double spacing, const mw_random *random,
                                 mw_workpiece *workpiece)
{
    sectors ring = {workpiece, random, workpiece->size, MARGIN * spacing};
    /* A sector is no shorter than it is wide. */
    const size_t n_sectors = (size_t)ceil(
        fmin(count_points(ring.size, spacing, MARGIN) / SECTOR_POINTS, ring.size.x / ring.size.y));
    ring.size.x /= (double)n_sectors;
    ring.most_points = N_FIXED_POINTS + (size_t)count_points(ring.size, spacing, MARGIN);
    ring.room = mw_room_for_simplices(ring.most_points);
    MW_NEW_UNSET(run, workpiece->points, n_sectors * ring.most_points);
    MW_NEW_UNSET(run, workpiece->simplices, n_sectors * ring.room);
    MW_NEW(run, ring.n_simplices, n_sectors);
    MW_TRY(mw_parallel_for(run, n_sectors, 1, tessellate_sector, &ring));
    for (size_t sector = 0; sector < n_sectors; workpiece->count += ring.n_simplices[sector++])
        memmove(workpiece->simplices + workpiece->count, workpiece->simplices + sector * ring.room,
                ring.n_simplices[sector] * sizeof(mw_simplex));
    return MW_OK;
}

/* Patch i has its seed within the ith stretch of the track. Patches go on around the cut. */
static size_t find_patch(const mw_xyz *seeds, size_t n_patches, double length, mw_xyz point)
{
    const size_t own = (size_t)(point.x / length * (double)n_patches);
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t step = 0; step < 5; step++) {
        const size_t patch = (own + 2 * n_patches + step - 2) % n_patches;
        mw_xyz gap = mw_xyz_minus(point, seeds[patch]);
        gap.x -= length * rint(gap.x / length);
        if (mw_xyz_dot(gap, gap) < least) {
            least = mw_xyz_dot(gap, gap);
            nearest = patch;
        }
    }
    return nearest;
}

/* The ring crosses Voronoi patches, of which a random share are stones. */
static mw_status scatter_aggregate(mw_run *run, const mw_scratch_options *settings,
                                   mw_random random, mw_workpiece *workpiece)
{
    const double length = workpiece->size.x;
    const size_t n_patches = (size_t)ceil(length / settings->aggregate_size);
    const double stretch = length / (double)n_patches;
    mw_xyz *seeds;
    int32_t *rank;
    MW_NEW_UNSET(run, seeds, n_patches);
    MW_NEW_UNSET(run, rank, n_patches);
    mw_random_permutation(&random, rank, n_patches);
    for (size_t i = 0; i < n_patches; i++) {
        seeds[i].x = stretch * ((double)i + mw_random_uniform(&random));
        seeds[i].y = stretch * (mw_random_uniform(&random) - 0.5);
        seeds[i].z = stretch * (mw_random_uniform(&random) - 0.5);
    }
    const double n_stones = rint(settings->aggregate_share * (double)n_patches);
    for (size_t j = 0; j < workpiece->count; j++) {
        const mw_tetrahedron shape = mw_shape_of(workpiece->points, workpiece->simplices[j]);
        workpiece->is_aggregate[j] =
            rank[find_patch(seeds, n_patches, length, mw_tetrahedron_centre(&shape))] < n_stones;
    }
    return MW_OK;
}

mw_status mw_make_workpiece(mw_run *run, const mw_scratch_options *settings,
                            const mw_random *random, mw_workpiece *workpiece)
{
    *workpiece = (mw_workpiece){ring_size(settings)};
    MW_TRY(tessellate_ring(run, find_spacing(settings), random, workpiece));
    MW_NEW(run, workpiece->is_aggregate, workpiece->count);
    if (settings->aggregate_share == 0)
        return MW_OK;
    return scatter_aggregate(run, settings, mw_random_branch(random, "aggregate", 0), workpiece);
}
