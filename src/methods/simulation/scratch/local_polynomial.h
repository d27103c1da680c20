/* Local polynomial regression in one or two coordinates. The points are first gathered in the cells
 * of a grid, so that the time is linear in their number. */
#pragma once

#include "core/run.h"

/* Coordinates are in cells: cell (column, row) reaches to (column + 1, row + 1). */
typedef struct mw_cell_grid {
    size_t n_columns, n_rows;
    bool wraps;              /* the first column follows the last */
    double x_reach, y_reach; /* of the Epanechnikov kernel; raised to 2.5 if less */
    int degree;              /* up to 2 */
} mw_cell_grid;

typedef struct mw_located_values {
    size_t count;
    const double *x, *y;  /* `y` is NULL for a grid of one row */
    const double *values; /* NaN is missing */
} mw_located_values;

/* Each is NaN where no value is in reach. */
typedef struct mw_smoothed {
    double *cell_means, *at_centres; /* row by row */
    double *at_points;
} mw_smoothed;

mw_status mw_smooth_locally(mw_run *run, mw_cell_grid grid, mw_located_values points,
                            mw_smoothed *smoothed);
