/* The disparities are a projection of the distances on a convex cone, so the squared stress has the
 * gradient that it would have if they were fixed (Kruskal 1964), and a quasi-Newton method applies.
 */
#include "methods/scaling/stress/stress.h"

#include "core/parallel.h"
#include "methods/scaling/stress/cells.h"
#include "numeric/minimise.h"
#include "numeric/procrustes.h"

#include <float.h>
#include <string.h>

typedef mw_stress_evaluation evaluation;

static evaluation evaluation_of(mw_matrix map, mw_shepard *shepard)
{
    evaluation e = {.shepard = shepard, .map = map};
    for (size_t v = 0; v < 2 && shepard->scaling->slides; v++)
        memcpy(e.slide[v], mw_row(map, map.n_rows - 2 + v), map.n_columns * sizeof *map.values);
    return e;
}

mw_status mw_measure_stress(mw_run *run, mw_matrix map, mw_shepard *shepard, mw_stress *stress)
{
    const size_t n_cells = shepard->scaling->n_cells;
    evaluation e = evaluation_of(map, shepard);
    double sums[MW_N_CELL_SUMS];
    MW_TRY(mw_parallel_for(run, n_cells, MW_CELL_BLOCK, MW_DISPATCH(run, mw_measure_cells), &e));
    MW_TRY(mw_fit_disparities(run, shepard));
    MW_TRY(mw_parallel_sum(run, n_cells, MW_CELL_BLOCK, MW_DISPATCH(run, mw_sum_cell_squares), &e,
                           MW_N_CELL_SUMS, sums));
    *stress = (mw_stress){.raw = sums[MW_CELL_MISFITS],
                          .mean = sums[MW_CELL_DISTANCES] / sums[MW_CELL_WEIGHTS]};
    stress->norm[MW_STRESS_1] = sums[MW_CELL_SQUARES];
    stress->norm[MW_STRESS_2] = fmax(sums[MW_CELL_SQUARES] - stress->mean * sums[MW_CELL_DISTANCES],
                                     DBL_EPSILON * sums[MW_CELL_SQUARES]);
    for (size_t formula = 0; formula < 2; formula++)
        stress->value[formula] = sqrt(stress->raw / stress->norm[formula]);
    return MW_OK;
}

/* A slide vector is in every cell, and an object in few. Dividing its parameter by this makes the
 * curvatures alike. */
static double slide_unit(const mw_scaling *s)
{
    return sqrt(3 / (double)mw_count_objects(s));
}

static void stretch_slides(const mw_scaling *s, mw_matrix map, double factor)
{
    mw_stretch_map(mw_rows(map, mw_count_objects(s), map.n_rows), factor);
}

static mw_status evaluate(mw_run *run, void *problem, const double *parameters, double *loss,
                          double *gradient)
{
    const evaluation *given = problem;
    const mw_scaling *s = given->shepard->scaling;
    const mw_matrix map = given->map;
    const size_t n_parameters = map.n_rows * map.n_columns;
    memcpy(map.values, parameters, n_parameters * sizeof *parameters);
    stretch_slides(s, map, slide_unit(s));
    mw_stress stress;
    MW_TRY(mw_measure_stress(run, map, given->shepard, &stress));
    *loss = stress.raw / stress.norm[s->formula];

    evaluation e = evaluation_of(map, given->shepard);
    e.of_distance = 1 - *loss;
    e.constant = s->formula == MW_STRESS_2 ? *loss * stress.mean : 0;
    MW_TRY(mw_parallel_sum(run, s->n_cells, MW_MAX(MW_CELL_BLOCK, 16 * n_parameters),
                           MW_DISPATCH(run, mw_sum_cell_pulls), &e, n_parameters, gradient));
    const mw_matrix slopes = mw_matrix_view(gradient, map.n_rows, map.n_columns);
    mw_stretch_map(slopes, 2 / stress.norm[s->formula]);
    stretch_slides(s, slopes, slide_unit(s));
    return MW_OK;
}

void mw_stretch_map(mw_matrix map, double factor)
{
    for (size_t i = 0; i < map.n_rows * map.n_columns; i++)
        map.values[i] *= factor;
}

void mw_normalise_map(const mw_scaling *s, mw_matrix map, double sum_of_squares)
{
    const size_t n = mw_count_objects(s);
    mw_centre_points(mw_rows(map, 0, n), NULL);
    mw_stretch_map(map, sqrt(sum_of_squares / mw_dot(map.values, map.values, n * map.n_columns)));
}

mw_status mw_descend_stress(mw_run *run, mw_matrix map, mw_shepard *shepard,
                            mw_iteration *iteration)
{
    /* At this size the first step, down the gradient, is about the Guttman transform. The variance
     * in stress 2 is some fifth of the sum of squares. */
    const mw_scaling *s = shepard->scaling;
    mw_normalise_map(s, map, s->formula == MW_STRESS_1 ? 2 : 10);
    evaluation trial = {.shepard = shepard};
    MW_TRY(mw_scratch_matrix(run, map.n_rows, map.n_columns, &trial.map));
    const mw_smooth_problem problem = {
        .n_parameters = map.n_rows * map.n_columns, .evaluate = evaluate, .problem = &trial};
    stretch_slides(s, map, 1 / slide_unit(s));
    MW_TRY(mw_minimise(run, &problem, map.values, iteration));
    stretch_slides(s, map, slide_unit(s));
    iteration->loss = sqrt(iteration->loss);
    mw_release(run, trial.map.values);
    return MW_OK;
}
