#include "methods/multiway/tsom/map.h"

#include "core/parallel.h"
#include "methods/multiway/tsom/kernels.h"
#include "numeric/groups.h"
#include "numeric/skinny.h"

#include <math.h>

/* Keeps a node far from all points from dividing by zero, even after squaring. */
static const double LEAST_KERNEL = 1e-75;

enum { VALUES_PER_BLOCK = 1 << 17, STRIP = 48 };

void mw_tsom_include(const bool *included, const mw_tsom_map *map)
{
    for (size_t i = 0; i < map->n_points; i++)
        map->winners[i] = included[i] ? 0 : MW_TSOM_NOWHERE;
}

void mw_tsom_scatter(mw_random *random, const mw_tsom_map *map)
{
    for (size_t i = 0; i < map->n_points; i++)
        if (map->winners[i] != MW_TSOM_NOWHERE)
            map->winners[i] = (int32_t)mw_random_below(random, mw_tsom_count_nodes(map->grid));
}

mw_status mw_tsom_count_points(mw_run *run, const mw_tsom_map *map, double **counts)
{
    MW_NEW(run, *counts, mw_tsom_count_nodes(map->grid));
    for (size_t i = 0; i < map->n_points; i++)
        if (map->winners[i] != MW_TSOM_NOWHERE)
            (*counts)[map->winners[i]]++;
    return MW_OK;
}

static mw_status make_axis_kernel(mw_run *run, int side, double sigma, mw_matrix *kernel)
{
    MW_TRY(mw_scratch_matrix(run, (size_t)side, (size_t)side, kernel));
    for (int gap = 0; gap < side; gap++) {
        const double z = (mw_tsom_coordinate(gap, side) - mw_tsom_coordinate(0, side)) / sigma;
        const double weight = fmax(exp(-0.5 * z * z), LEAST_KERNEL);
        for (size_t i = 0, j = (size_t)gap; j < (size_t)side; i++, j++)
            mw_row(*kernel, i)[j] = mw_row(*kernel, j)[i] = weight;
    }
    return MW_OK;
}

mw_status mw_tsom_make_kernel(mw_run *run, mw_grid grid, double sigma, mw_tsom_kernel *kernel)
{
    MW_TRY(make_axis_kernel(run, grid.width, sigma, &kernel->along_x));
    return make_axis_kernel(run, grid.height, sigma, &kernel->along_y);
}

void mw_tsom_blur(const mw_run *run, const mw_tsom_kernel *kernel, mw_matrix values, double *spare)
{
    const size_t width = kernel->along_x.n_rows, height = kernel->along_y.n_rows;
    const mw_matrix lines = mw_matrix_view(values.values, height, width * values.n_columns);
    const mw_matrix halfway = mw_matrix_view(spare, height, width * values.n_columns);
    mw_multiply_skinny(run, MW_A_B, kernel->along_y, lines, halfway);
    if (values.n_columns == 1)
        mw_multiply_skinny(run, MW_A_B, halfway, kernel->along_x, lines);
    else
        for (size_t y = 0; y < height; y++)
            mw_multiply_skinny(run, MW_A_B, kernel->along_x,
                               mw_matrix_view(mw_row(halfway, y), width, values.n_columns),
                               mw_rows(values, y * width, (y + 1) * width));
}

mw_status mw_tsom_make_neighbourhood(mw_run *run, const mw_tsom_map *map, double sigma,
                                     mw_tsom_neighbourhood *r)
{
    const size_t n_nodes = mw_tsom_count_nodes(map->grid);
    double *counts, *spare;
    mw_matrix mass;
    MW_TRY(mw_tsom_make_kernel(run, map->grid, sigma, &r->kernel));
    MW_TRY(mw_tsom_count_points(run, map, &counts));
    MW_TRY(mw_scratch_copy(run, mw_matrix_view(counts, n_nodes, 1), &mass));
    MW_NEW_UNSET(run, spare, n_nodes);
    mw_tsom_blur(run, &r->kernel, mass, spare);
    for (size_t node = 0; node < n_nodes; node++)
        mass.values[node] = 1.0 / mass.values[node];
    *r = (mw_tsom_neighbourhood){map, r->kernel, counts, mass.values};
    return MW_OK;
}

void mw_tsom_neighbourhood_column(const mw_tsom_neighbourhood *r, size_t node, double *column)
{
    const size_t width = r->kernel.along_x.n_rows, height = r->kernel.along_y.n_rows;
    const double *along_x = mw_row(r->kernel.along_x, node % width);
    const double *along_y = mw_row(r->kernel.along_y, node / width);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            column[y * width + x] = along_y[y] * along_x[x] * r->row_scales[y * width + x];
}

mw_status mw_tsom_neighbourhood_matrix(mw_run *run, const mw_tsom_neighbourhood *r,
                                       mw_float_matrix *matrix)
{
    const size_t n_nodes = mw_tsom_count_nodes(r->map->grid), n_points = r->map->n_points;
    double *column;
    mw_float_matrix columns;
    MW_NEW(run, column, n_nodes);
    MW_TRY(mw_scratch_floats(run, n_points, n_nodes, &columns));
    for (size_t i = 0; i < n_points; i++) {
        const bool placed = r->map->winners[i] != MW_TSOM_NOWHERE;
        if (placed)
            mw_tsom_neighbourhood_column(r, (size_t)r->map->winners[i], column);
        MW_DISPATCH(run, mw_tsom_narrow)(column, placed, n_nodes, mw_float_row(columns, i));
    }
    MW_TRY(mw_scratch_floats(run, n_nodes, n_points, matrix));
    mw_transpose_floats(columns, *matrix);
    return MW_OK;
}

typedef struct pooling {
    mw_float_matrix points;
    const int32_t *order; /* of the points, by node */
    const size_t *start;  /* of each node's points in `order` */
    mw_matrix sums;
} pooling;

static mw_status pool_nodes(mw_run *run, void *argument, size_t begin, size_t end)
{
    const pooling *job = argument;
    for (size_t node = begin; node < end; node++)
        MW_DISPATCH(run, mw_tsom_sum_rows)
    (job->points, job->order + job->start[node], job->start[node + 1] - job->start[node],
     mw_row(job->sums, node));
    return MW_OK;
}

/* Sums the points by winner. Sorting them first lets each thread have whole nodes. */
static mw_status pool(mw_run *run, const mw_tsom_neighbourhood *r, mw_float_matrix points,
                      mw_matrix sums)
{
    mw_buckets won;
    MW_TRY(mw_sort_into_buckets(run, r->map->winners, points.n_rows, sums.n_rows, &won));

    const size_t n_blocks = mw_count_blocks(points.n_rows * points.n_columns, VALUES_PER_BLOCK);
    return mw_parallel_for(run, sums.n_rows, mw_count_blocks(sums.n_rows, n_blocks), pool_nodes,
                           &(pooling){points, won.member, won.start, sums});
}

typedef struct blurring {
    const mw_tsom_neighbourhood *r;
    mw_matrix sums;
    mw_float_matrix means;
} blurring;

/* A strip of columns stays in the cache for both axes. */
static mw_status blur_strip(mw_run *run, void *argument, size_t begin, size_t end)
{
    const blurring *job = argument;
    mw_matrix strip = job->sums;
    double *spare;
    if (end - begin < strip.n_columns)
        MW_TRY(mw_scratch_copy(run, mw_columns(job->sums, begin, end), &strip));
    MW_NEW_UNSET(run, spare, strip.n_rows * strip.n_columns);
    mw_tsom_blur(run, &job->r->kernel, strip, spare);
    for (size_t node = 0; node < strip.n_rows; node++)
        MW_DISPATCH(run, mw_tsom_narrow)
    (mw_row(strip, node), job->r->row_scales[node], end - begin,
     mw_float_row(job->means, node) + begin);
    return MW_OK;
}

mw_status mw_tsom_smooth(mw_run *run, const mw_tsom_neighbourhood *r, mw_float_matrix points,
                         mw_float_matrix *means)
{
    const size_t n_nodes = mw_tsom_count_nodes(r->map->grid), width = points.n_columns;
    if (!means->values)
        MW_TRY(mw_scratch_floats(run, n_nodes, width, means));
    const size_t mark = mw_mark(run);
    double *room;
    MW_NEW_UNSET(run, room, n_nodes * width);
    blurring job = {r, mw_matrix_view(room, n_nodes, width), *means};
    MW_TRY(pool(run, r, points, job.sums));
    MW_TRY(mw_parallel_for(run, width, width < 2 * STRIP ? width : STRIP, blur_strip, &job));
    mw_rewind(run, mark);
    return MW_OK;
}

static double rms_difference(mw_float_matrix references, size_t a, size_t b)
{
    double sum = 0.0;
    for (size_t j = 0; j < references.n_columns; j++) {
        const double gap = mw_float_row(references, a)[j] - mw_float_row(references, b)[j];
        sum += gap * gap;
    }
    return sqrt(sum / (double)references.n_columns);
}

mw_status mw_tsom_u_matrix(mw_run *run, mw_grid grid, mw_float_matrix references, double **heights)
{
    const size_t width = (size_t)grid.width, n_nodes = references.n_rows;
    double *sums, *n_neighbours;
    MW_NEW(run, sums, n_nodes);
    MW_NEW(run, n_neighbours, n_nodes);
    for (size_t node = 0; node < n_nodes; node++) {
        const size_t right = (node + 1) % width != 0 ? node + 1 : n_nodes;
        const size_t later[] = {right, node + width};
        for (size_t k = 0; k < MW_COUNT(later); k++) {
            if (later[k] >= n_nodes)
                continue;
            const double difference = rms_difference(references, node, later[k]);
            sums[node] += difference;
            sums[later[k]] += difference;
            n_neighbours[node]++;
            n_neighbours[later[k]]++;
        }
        sums[node] /= fmax(n_neighbours[node], 1.0);
    }
    *heights = sums;
    return MW_OK;
}
