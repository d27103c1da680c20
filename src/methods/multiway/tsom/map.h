/* One map: a grid of nodes on [-1, 1]^2, the points that lie on it, and its neighbourhood function.
 */
#pragma once

#include "manyway/options.h"
#include "numeric/floats.h"

enum { MW_TSOM_NOWHERE = -1 };

/* Nodes are numbered along x first. */
typedef struct mw_tsom_map {
    mw_grid grid;
    size_t n_points;
    int32_t *winners; /* each point's node; a point that is MW_TSOM_NOWHERE stays so */
} mw_tsom_map;

static inline size_t mw_tsom_count_nodes(mw_grid grid)
{
    return (size_t)grid.width * (size_t)grid.height;
}

/* Of the `index`th of `count` nodes along one axis. */
static inline double mw_tsom_coordinate(int index, int count)
{
    return count > 1 ? (2.0 * index - (count - 1)) / (count - 1) : 0.0;
}

/* Puts the points that are `included` at node 0, and the others nowhere. */
void mw_tsom_include(const bool *included, const mw_tsom_map *map);

/* Sends each point that has a node to a random one. */
void mw_tsom_scatter(mw_random *random, const mw_tsom_map *map);

/* The number of points at each node. */
mw_status mw_tsom_count_points(mw_run *run, const mw_tsom_map *map, double **counts);

/* The Gaussian kernel between nodes, as the product of one along each axis. */
typedef struct mw_tsom_kernel {
    mw_matrix along_x, along_y;
} mw_tsom_kernel;

mw_status mw_tsom_make_kernel(mw_run *run, mw_grid grid, double sigma, mw_tsom_kernel *kernel);

/* Multiplies `values`, which has a row for each node, by the kernel. `spare` has the same size. */
void mw_tsom_blur(const mw_run *run, const mw_tsom_kernel *kernel, mw_matrix values, double *spare);

/* The paper's R, with a row for each node and a column for each point: the kernel between the node
 * and the point's winner, scaled so that each row sums to 1. */
typedef struct mw_tsom_neighbourhood {
    const mw_tsom_map *map;
    mw_tsom_kernel kernel;
    const double *counts, *row_scales; /* by node */
} mw_tsom_neighbourhood;

/* It holds until the map's winners change. */
mw_status mw_tsom_make_neighbourhood(mw_run *run, const mw_tsom_map *map, double sigma,
                                     mw_tsom_neighbourhood *r);

/* The column of R that belongs to a point at `node`. */
void mw_tsom_neighbourhood_column(const mw_tsom_neighbourhood *r, size_t node, double *column);

/* R written out. */
mw_status mw_tsom_neighbourhood_matrix(mw_run *run, const mw_tsom_neighbourhood *r,
                                       mw_float_matrix *matrix);

/* R times `points`: the weighted mean of the points around each node. `means` is allocated if it
 * has no values. */
mw_status mw_tsom_smooth(mw_run *run, const mw_tsom_neighbourhood *r, mw_float_matrix points,
                         mw_float_matrix *means);

/* The U-matrix: for each node, the root mean square difference between its reference vector and its
 * neighbours'. */
mw_status mw_tsom_u_matrix(mw_run *run, mw_grid grid, mw_float_matrix references, double **heights);
