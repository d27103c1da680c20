#include "methods/scaling/stress/cells.h"

#include "numeric/vector_math.h"

typedef mw_stress_evaluation evaluation;

/* Roots and quotients are taken in registers, for so many cells at a time. */
enum { BATCH = 512 };

/* So that the compiler can unroll the loop over the dimensions of the usual maps. */
#define SPECIALISED static inline __attribute__((always_inline)) void
#define CALL_SPECIALISED(work, e, ...)                                                             \
    ((e)->map.n_columns == 2   ? work(e, 2, __VA_ARGS__)                                           \
     : (e)->map.n_columns == 3 ? work(e, 3, __VA_ARGS__)                                           \
                               : work(e, (e)->map.n_columns, __VA_ARGS__))

/* These two leave the squares of the distances. */
SPECIALISED measure_pairs(const evaluation *e, size_t dims, size_t begin, size_t end)
{
    const uint16_t *members = e->shepard->scaling->members;
    const double *x = e->map.values;
    for (size_t cell = begin; cell < end; cell++) {
        const size_t i = members[2 * cell] * dims, j = members[2 * cell + 1] * dims;
        double square = 0;
        for (size_t t = 0; t < dims; t++)
            square += (x[i + t] - x[j + t]) * (x[i + t] - x[j + t]);
        e->shepard->distances[cell] = square;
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
        e->shepard->distances[cell] = square;
    }
}

mw_status MW_KERNEL(mw_measure_cells)(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const evaluation *e = argument;
    double *distances = e->shepard->distances;
    for (size_t first = begin; first < end; first += BATCH) {
        const size_t last = MW_MIN(first + BATCH, end);
        if (e->shepard->scaling->arity == 2)
            CALL_SPECIALISED(measure_pairs, e, first, last);
        else
            CALL_SPECIALISED(measure_triples, e, first, last);
        for (size_t cell = first; cell < last; cell += MW_DOUBLE_LANES)
            mw_store_lanes(distances + cell, last - cell,
                           mw_sqrt_lanes(mw_load_lanes(distances + cell, last - cell, 0)));
    }
    return MW_OK;
}

/* 0 beyond `end`. */
static inline mw_doubles weights_from(const mw_scaling *s, size_t cell, size_t end)
{
    static const double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
    return mw_load_lanes(s->weights ? s->weights + cell : ones, end - cell, 0);
}

mw_status MW_KERNEL(mw_sum_cell_squares)(mw_run *run, void *argument, size_t begin, size_t end,
                                         double *sums)
{
    (void)run;
    const mw_shepard *shepard = ((const evaluation *)argument)->shepard;
    mw_doubles own[MW_N_CELL_SUMS] = {0};
    for (size_t cell = begin; cell < end; cell += MW_DOUBLE_LANES) {
        const mw_doubles weight = weights_from(shepard->scaling, cell, end);
        const mw_doubles d = mw_load_lanes(shepard->distances + cell, end - cell, 0);
        const mw_doubles residual = d - mw_load_lanes(shepard->disparities + cell, end - cell, 0);
        own[MW_CELL_WEIGHTS] += weight;
        own[MW_CELL_DISTANCES] += weight * d;
        own[MW_CELL_SQUARES] += weight * d * d;
        own[MW_CELL_MISFITS] += weight * residual * residual;
    }
    for (size_t sum = 0; sum < MW_N_CELL_SUMS; sum++)
        sums[sum] = mw_sum_lanes(own[sum], MW_DOUBLE_LANES);
    return MW_OK;
}

/* The derivative by each cell's distance, over that distance. */
static inline void find_pulls(const evaluation *e, size_t begin, size_t end, double *restrict pulls)
{
    const mw_shepard *shepard = e->shepard;
    for (size_t cell = begin; cell < end; cell += MW_DOUBLE_LANES) {
        const mw_doubles d = mw_load_lanes(shepard->distances + cell, end - cell, 1);
        const mw_doubles slope = e->of_distance * d -
                                 mw_load_lanes(shepard->disparities + cell, end - cell, 0) +
                                 e->constant;
        *(mw_doubles *)(pulls + cell - begin) = mw_select_lanes(
            (mw_words)(d > 0), weights_from(shepard->scaling, cell, end) * slope / d, mw_spread(0));
    }
}

SPECIALISED pull_pairs(const evaluation *e, size_t dims, size_t begin, size_t end,
                       const double *pulls, double *restrict gradient)
{
    const uint16_t *members = e->shepard->scaling->members;
    const double *x = e->map.values;
    for (size_t cell = begin; cell < end; cell++) {
        const size_t i = members[2 * cell] * dims, j = members[2 * cell + 1] * dims;
        const double pull = pulls[cell - begin];
        for (size_t t = 0; t < dims; t++) {
            const double step = pull * (x[i + t] - x[j + t]);
            gradient[i + t] += step;
            gradient[j + t] -= step;
        }
    }
}

SPECIALISED pull_triples(const evaluation *e, size_t dims, size_t begin, size_t end,
                         const double *pulls, double *restrict gradient)
{
    const mw_scaling *s = e->shepard->scaling;
    const uint16_t *members = s->members + 3 * begin;
    const double *x = e->map.values;
    double of_slide[2][MW_MOST_DIMS] = {0};
    for (size_t cell = begin; cell < end; cell++, members += 3) {
        const size_t i = members[0] * dims, j = members[1] * dims, k = members[2] * dims;
        const double pull = pulls[cell - begin];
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
        for (size_t t = 0; t < dims; t++)
            gradient[(mw_count_objects(s) + v) * dims + t] += of_slide[v][t];
}

mw_status MW_KERNEL(mw_sum_cell_pulls)(mw_run *run, void *argument, size_t begin, size_t end,
                                       double *gradient)
{
    (void)run;
    const evaluation *e = argument;
    double pulls[BATCH];
    for (size_t first = begin; first < end; first += BATCH) {
        const size_t last = MW_MIN(first + BATCH, end);
        find_pulls(e, first, last, pulls);
        if (e->shepard->scaling->arity == 2)
            CALL_SPECIALISED(pull_pairs, e, first, last, pulls, gradient);
        else
            CALL_SPECIALISED(pull_triples, e, first, last, pulls, gradient);
    }
    return MW_OK;
}
