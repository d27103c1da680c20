#include "methods/simulation/scratch/local_polynomial.h"

#include "core/parallel.h"
#include "numeric/linalg.h"

#include <math.h>

enum { MOST_DEGREE = 2, MOST_TERMS = 6, MOST_POWER = 2 * MOST_DEGREE };

static const double LEAST_REACH = 2.5;

/* Keeps a fit defined where the cells in reach do not determine all its terms. */
static const double RIDGE = 1e-10;

/* Its points' number, and their means. */
typedef struct cell {
    double count, x, y, value;
} cell;

typedef struct smoother {
    mw_cell_grid grid;
    const cell *cells;
    size_t n_terms;
    int x_power[MOST_TERMS], y_power[MOST_TERMS];
    double *at_centres;
} smoother;

static size_t index_within(double coordinate, size_t count)
{
    return coordinate <= 0 ? 0 : MW_MIN((size_t)coordinate, count - 1);
}

static double y_of(mw_located_values points, size_t i)
{
    return points.y ? points.y[i] : 0.5;
}

static void gather(mw_cell_grid grid, mw_located_values points, cell *cells, double *means)
{
    for (size_t i = 0; i < points.count; i++) {
        if (isnan(points.values[i]))
            continue;
        cell *c = &cells[index_within(y_of(points, i), grid.n_rows) * grid.n_columns +
                         index_within(points.x[i], grid.n_columns)];
        *c = (cell){c->count + 1, c->x + points.x[i], c->y + y_of(points, i),
                    c->value + points.values[i]};
    }
    for (size_t k = 0; k < grid.n_rows * grid.n_columns; k++) {
        const cell sum = cells[k];
        cells[k] = (cell){sum.count, sum.x / sum.count, sum.y / sum.count, sum.value / sum.count};
        means[k] = cells[k].value;
    }
}

/* Weighted sums of u^a v^b, alone and times the value. */
typedef struct moments {
    double plain[MOST_POWER + 1][MOST_POWER + 1], valued[MOST_DEGREE + 1][MOST_DEGREE + 1];
} moments;

static void add_cell(const cell *c, double u, double v, moments *sums)
{
    if (!(fabs(u) < 1 && fabs(v) < 1))
        return;
    double of_u = c->count * (1 - u * u) * (1 - v * v);
#pragma GCC unroll 5
    for (int a = 0; a <= MOST_POWER; a++) {
        double term = of_u;
#pragma GCC unroll 5
        for (int b = 0; a + b <= MOST_POWER; b++) {
            sums->plain[a][b] += term;
            if (a + b <= MOST_DEGREE)
                sums->valued[a][b] += term * c->value;
            term *= v;
        }
        of_u *= u;
    }
}

static moments sum_around(const smoother *fit, ptrdiff_t column, ptrdiff_t row)
{
    const mw_cell_grid grid = fit->grid;
    const ptrdiff_t width = (ptrdiff_t)grid.n_columns, height = (ptrdiff_t)grid.n_rows;
    const ptrdiff_t across = (ptrdiff_t)(grid.x_reach + 0.5),
                    down = (ptrdiff_t)(grid.y_reach + 0.5);
    const double per_x = 1 / grid.x_reach, per_y = 1 / grid.y_reach;
    moments sums = {0};
    for (ptrdiff_t r = MW_MAX(row - down, 0); r <= MW_MIN(row + down, height - 1); r++)
        for (ptrdiff_t k = column - across; k <= column + across; k++) {
            const ptrdiff_t shift = k < 0 ? width : k >= width ? -width : 0;
            if (shift != 0 && !grid.wraps)
                continue;
            const cell *c = &fit->cells[r * width + k + shift];
            add_cell(c, (c->x - (double)(column + shift) - 0.5) * per_x,
                     (c->y - (double)row - 0.5) * per_y, &sums);
        }
    return sums;
}

static double solve_for_intercept(const smoother *fit, const moments *sums)
{
    const size_t n = fit->n_terms;
    double gram[MOST_TERMS * MOST_TERMS], cross[MOST_TERMS];
    for (size_t j = 0; j < n; j++) {
        for (size_t k = 0; k < n; k++)
            gram[j * n + k] =
                sums->plain[fit->x_power[j] + fit->x_power[k]][fit->y_power[j] + fit->y_power[k]];
        gram[j * n + j] += j > 0 ? RIDGE * sums->plain[0][0] : 0;
        cross[j] = sums->valued[fit->x_power[j]][fit->y_power[j]];
    }
    if (!mw_cholesky(mw_matrix_view(gram, n, n)))
        return NAN;
    mw_cholesky_solve(mw_matrix_view(gram, n, n), mw_matrix_view(cross, 1, n));
    return cross[0];
}

static mw_status fit_centres(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const smoother *fit = argument;
    const size_t width = fit->grid.n_columns;
    for (size_t k = begin; k < end; k++) {
        const moments sums = sum_around(fit, (ptrdiff_t)(k % width), (ptrdiff_t)(k / width));
        fit->at_centres[k] = solve_for_intercept(fit, &sums);
    }
    return MW_OK;
}

/* The two nearest centres, and the share of the second. Beyond the ends, the line goes on. */
static double find_neighbours(double coordinate, size_t count, bool wraps, size_t pair[2])
{
    if (wraps && coordinate < 0.5)
        coordinate += (double)count;
    pair[0] = index_within(coordinate - 0.5, wraps || count == 1 ? count : count - 1);
    pair[1] = pair[0] + 1 == count ? 0 : pair[0] + 1;
    return coordinate - 0.5 - (double)pair[0];
}

static double interpolate(const smoother *fit, double x, double y)
{
    size_t columns[2], rows[2];
    const double across = find_neighbours(x, fit->grid.n_columns, fit->grid.wraps, columns);
    const double down = find_neighbours(y, fit->grid.n_rows, false, rows);
    double of_row[2];
    for (int k = 0; k < 2; k++) {
        const double *row = fit->at_centres + rows[k] * fit->grid.n_columns;
        of_row[k] = row[columns[0]] + across * (row[columns[1]] - row[columns[0]]);
    }
    return of_row[0] + down * (of_row[1] - of_row[0]);
}

mw_status mw_smooth_locally(mw_run *run, mw_cell_grid grid, mw_located_values points,
                            mw_smoothed *smoothed)
{
    const size_t n_cells = grid.n_columns * grid.n_rows;
    cell *cells;
    MW_NEW(run, cells, n_cells);
    MW_NEW_UNSET(run, smoothed->cell_means, n_cells);
    MW_NEW_UNSET(run, smoothed->at_centres, n_cells);
    MW_NEW_UNSET(run, smoothed->at_points, points.count);
    gather(grid, points, cells, smoothed->cell_means);

    grid.x_reach = fmin(fmax(grid.x_reach, LEAST_REACH), (double)grid.n_columns);
    grid.y_reach = fmax(grid.y_reach, LEAST_REACH);
    smoother fit = {grid, cells, .at_centres = smoothed->at_centres};
    for (int b = 0; b <= grid.degree && (size_t)b < grid.n_rows; b++)
        for (int a = 0; a + b <= grid.degree; a++) {
            fit.x_power[fit.n_terms] = a;
            fit.y_power[fit.n_terms++] = b;
        }
    MW_TRY(mw_parallel_for(run, n_cells, 256, fit_centres, &fit));
    for (size_t i = 0; i < points.count; i++)
        smoothed->at_points[i] = interpolate(&fit, points.x[i], y_of(points, i));
    mw_release(run, cells);
    return MW_OK;
}
