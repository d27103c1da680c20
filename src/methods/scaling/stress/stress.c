/* The disparities are a projection of the distances on a convex cone, so the squared stress has the
 * gradient that it would have if they were fixed (Kruskal 1964), and a quasi-Newton method applies.
 */
#include "methods/scaling/stress/stress.h"

#include "core/parallel.h"
#include "numeric/minimise.h"
#include "numeric/procrustes.h"

#include <float.h>
#include <string.h>

typedef struct evaluation {
    mw_shepard *shepard;
    mw_matrix map;
    double slide[2][MW_MOST_DIMS]; /* u and v */
    /* The derivative by a distance d is weight * (of_distance * d - disparity + constant). */
    double of_distance, constant;
} evaluation;

/* So that the compiler can unroll the loop over the dimensions of the usual maps. */
#define SPECIALISED static inline __attribute__((always_inline)) void
#define CALL_SPECIALISED(work, e, ...)                                                             \
    ((e)->map.n_columns == 2   ? work(e, 2, __VA_ARGS__)                                           \
     : (e)->map.n_columns == 3 ? work(e, 3, __VA_ARGS__)                                           \
                               : work(e, (e)->map.n_columns, __VA_ARGS__))

SPECIALISED measure_pairs(const evaluation *e, size_t dims, size_t begin, size_t end)
{
    const uint16_t *members = e->shepard->scaling->members;
    const double *x = e->map.values;
    for (size_t cell = begin; cell < end; cell++) {
        const size_t i = members[2 * cell] * dims, j = members[2 * cell + 1] * dims;
        double square = 0;
        for (size_t t = 0; t < dims; t++)
            square += (x[i + t] - x[j + t]) * (x[i + t] - x[j + t]);
        e->shepard->distances[cell] = sqrt(square);
    }
}

/* The generalised Euclidean distance, whose three sides are a, b and a + b. */
SPECIALISED measure_triples(const evaluation *e, size_t dims, size_t begin, size_t end)
{
    const uint16_t *members = e->shepard->scaling->members + 3 * begin;
    const double *x = e->map.values;
    for (size_t cell = begin; cell < end; cell++, members += 3) {
        const size_t i = members[0] * dims, j = members[1] * dims, k = members[2] * dims;
        double square = 0;
        for (size_t t = 0; t < dims; t++) {
            const double a = x[i + t] - x[j + t] + e->slide[0][t];
            const double b = x[j + t] - x[k + t] + e->slide[1][t];
            square += a * a + b * b + (a + b) * (a + b);
        }
        e->shepard->distances[cell] = sqrt(square);
    }
}

static mw_status measure_distances(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const evaluation *e = argument;
    if (e->shepard->scaling->arity == 2)
        CALL_SPECIALISED(measure_pairs, e, begin, end);
    else
        CALL_SPECIALISED(measure_triples, e, begin, end);
    return MW_OK;
}

enum { WEIGHT, SUM, SQUARES, RAW, N_SUMS };

static mw_status sum_squares(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const mw_shepard *shepard = argument;
    double own[N_SUMS] = {0};
    for (size_t cell = begin; cell < end; cell++) {
        const double weight = mw_cell_weight(shepard->scaling, cell), d = shepard->distances[cell];
        const double residual = d - shepard->disparities[cell];
        own[WEIGHT] += weight;
        own[SUM] += weight * d;
        own[SQUARES] += weight * d * d;
        own[RAW] += weight * residual * residual;
    }
    memcpy(sums, own, sizeof own);
    return MW_OK;
}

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
    double sums[N_SUMS];
    MW_TRY(mw_parallel_for(run, n_cells, MW_CELL_BLOCK, measure_distances, &e));
    MW_TRY(mw_fit_disparities(run, shepard));
    MW_TRY(mw_parallel_sum(run, n_cells, MW_CELL_BLOCK, sum_squares, shepard, N_SUMS, sums));
    *stress = (mw_stress){.raw = sums[RAW], .mean = sums[SUM] / sums[WEIGHT]};
    stress->norm[MW_STRESS_1] = sums[SQUARES];
    stress->norm[MW_STRESS_2] =
        fmax(sums[SQUARES] - stress->mean * sums[SUM], DBL_EPSILON * sums[SQUARES]);
    for (size_t formula = 0; formula < 2; formula++)
        stress->value[formula] = sqrt(stress->raw / stress->norm[formula]);
    return MW_OK;
}

/* The derivative by a cell's distance, over that distance. */
static inline double pull_of(const evaluation *e, size_t cell)
{
    const mw_shepard *shepard = e->shepard;
    const double d = shepard->distances[cell];
    const double slope = e->of_distance * d - shepard->disparities[cell] + e->constant;
    return d > 0 ? mw_cell_weight(shepard->scaling, cell) * slope / d : 0;
}

SPECIALISED pull_pairs(const evaluation *e, size_t dims, size_t begin, size_t end,
                       double *restrict gradient)
{
    const uint16_t *members = e->shepard->scaling->members;
    const double *x = e->map.values;
    for (size_t cell = begin; cell < end; cell++) {
        const size_t i = members[2 * cell] * dims, j = members[2 * cell + 1] * dims;
        const double pull = pull_of(e, cell);
        for (size_t t = 0; t < dims; t++) {
            const double step = pull * (x[i + t] - x[j + t]);
            gradient[i + t] += step;
            gradient[j + t] -= step;
        }
    }
}

SPECIALISED pull_triples(const evaluation *e, size_t dims, size_t begin, size_t end,
                         double *restrict gradient)
{
    const mw_scaling *s = e->shepard->scaling;
    const uint16_t *members = s->members + 3 * begin;
    const double *x = e->map.values;
    double of_slide[2][MW_MOST_DIMS] = {0};
    for (size_t cell = begin; cell < end; cell++, members += 3) {
        const size_t i = members[0] * dims, j = members[1] * dims, k = members[2] * dims;
        const double pull = pull_of(e, cell);
        for (size_t t = 0; t < dims; t++) {
            const double a = x[i + t] - x[j + t] + e->slide[0][t];
            const double b = x[j + t] - x[k + t] + e->slide[1][t];
            const double of_a = pull * (2 * a + b), of_b = pull * (a + 2 * b);
            gradient[i + t] += of_a;
            gradient[j + t] += of_b - of_a;
            gradient[k + t] -= of_b;
            of_slide[0][t] += of_a;
            of_slide[1][t] += of_b;
        }
    }
    for (size_t v = 0; v < 2 && s->slides; v++)
        memcpy(gradient + (mw_count_objects(s) + v) * dims, of_slide[v], dims * sizeof *gradient);
}

static mw_status sum_pulls(mw_run *run, void *argument, size_t begin, size_t end, double *gradient)
{
    (void)run;
    const evaluation *e = argument;
    if (e->shepard->scaling->arity == 2)
        CALL_SPECIALISED(pull_pairs, e, begin, end, gradient);
    else
        CALL_SPECIALISED(pull_triples, e, begin, end, gradient);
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
    MW_TRY(mw_parallel_sum(run, s->n_cells, MW_MAX(MW_CELL_BLOCK, 16 * n_parameters), sum_pulls, &e,
                           n_parameters, gradient));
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
