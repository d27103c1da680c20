/* INDSCAL (Carroll and Chang 1970). Minimises the sum of ||B(k) - X W(k) X'||^2 over X and diagonal
 * W(k) >= 0. The weights are solved for exactly, which leaves a smooth function of X alone. */
#include "methods/multiway/components/components.h"
#include "methods/scaling/sources/model.h"
#include "methods/scaling/sources/products.h"
#include "numeric/minimise.h"
#include "numeric/nonnegative.h"
#include "numeric/procrustes.h"
#include "numeric/sampling.h"

#include <math.h>
#include <string.h>

enum { STARTS = 40, ENOUGH_AGREEING = 10, LEAST_BASIS = 20, BASIS_PER_DIM = 4 };

static const double SEARCH_TOLERANCE = 1e-9, FINAL_TOLERANCE = 1e-13, AGREEMENT = 1e-5;

typedef struct strain {
    const mw_scalar_products *products;
    mw_matrix weights, images, cross, overlaps, gram;
} strain;

static mw_status new_strain(mw_run *run, const mw_scalar_products *products, size_t n_dims,
                            strain *s)
{
    s->products = products;
    MW_TRY(mw_new_product_images(run, products, n_dims, &s->images));
    MW_TRY(mw_scratch_matrix(run, products->n_sources, n_dims, &s->weights));
    MW_TRY(mw_scratch_matrix(run, products->n_sources, n_dims, &s->cross));
    MW_TRY(mw_scratch_matrix(run, n_dims, n_dims, &s->overlaps));
    return mw_scratch_matrix(run, n_dims, n_dims, &s->gram);
}

static mw_status solve_weights(mw_run *run, const strain *s, mw_matrix x)
{
    MW_TRY(mw_multiply_products(run, s->products, x, s->images, s->cross));
    mw_gram_of_columns(x, s->overlaps);
    for (size_t at = 0; at < x.n_columns * x.n_columns; at++)
        s->gram.values[at] = s->overlaps.values[at] * s->overlaps.values[at];
    return mw_solve_nonnegative(run, s->gram, s->cross, s->weights);
}

/* The gradient is -4 times the sum of (B(k) - X W(k) X') X W(k), since the weights are optimal. */
static mw_status evaluate(mw_run *run, void *problem, const double *parameters, double *loss,
                          double *gradient)
{
    const strain *s = problem;
    const size_t n = s->products->n_objects, n_dims = s->weights.n_columns;
    const mw_matrix x = mw_matrix_view(parameters, n, n_dims);
    const mw_matrix slope = mw_matrix_view(gradient, n, n_dims);
    const double scale = 4 / s->products->total_ss;
    MW_TRY(solve_weights(run, s, x));
    *loss = 1 - mw_dot(s->weights.values, s->cross.values, s->weights.n_rows * n_dims) /
                    s->products->total_ss;
    mw_sum_weighted_products(s->products, s->images, s->weights, slope);
    mw_gram_of_columns(s->weights, s->gram);
    for (size_t at = 0; at < n_dims * n_dims; at++)
        s->gram.values[at] *= s->overlaps.values[at];
    mw_multiply_add(MW_A_B, scale, x, s->gram, -scale, slope);
    return MW_OK;
}

/* A dimension's curvature grows with its weights, and shrinks with its length. Lengths in
 * proportion to the weights even that out, for a small dimension beside a dominant one. */
static mw_status balance(mw_run *run, const strain *s, mw_matrix x)
{
    mw_normalise_columns(x, NULL);
    MW_TRY(solve_weights(run, s, x));
    for (size_t r = 0; r < x.n_columns; r++)
        mw_scale_column(x, r,
                        fmax(mw_column_length(s->weights, r) / sqrt(s->products->total_ss), 0.01));
    return MW_OK;
}

static mw_status descend(mw_run *run, const mw_scalar_products *products, mw_matrix x,
                         mw_iteration *iteration)
{
    strain s;
    MW_TRY(new_strain(run, products, x.n_columns, &s));
    MW_TRY(balance(run, &s, x));
    MW_TRY(mw_minimise(run, &(mw_smooth_problem){x.n_rows * x.n_columns, evaluate, &s}, x.values,
                       iteration));
    iteration->loss = fmax(iteration->loss, 1e-14); /* below that, rounding would rank the starts */
    return MW_OK;
}

typedef struct search_problem {
    mw_scalar_products projected;
    size_t n_dims;
    int iterations;
} search_problem;

/* The first start is classical scaling of the mean. The others lean towards its leading axes. */
static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    const search_problem *p = problem;
    const mw_matrix x = mw_matrix_view(model, p->projected.n_objects, p->n_dims);
    for (size_t axis = 0; axis < x.n_rows; axis++)
        for (size_t r = 0; r < p->n_dims; r++)
            mw_row(x, axis)[r] = start == 0
                                     ? axis == r
                                     : mw_random_normal(&run->random) /
                                           (double)(axis < p->n_dims ? 1 : axis - p->n_dims + 2);
    *outcome = (mw_iteration){.limit = p->iterations, .tolerance = SEARCH_TOLERANCE};
    return descend(run, &p->projected, x, outcome);
}

static mw_status improve(mw_run *run, const void *problem, int iterations, mw_source_fit *fit)
{
    mw_iteration *best = &fit->starts.outcomes[fit->starts.start];
    mw_iteration iteration = {.limit = iterations, .tolerance = FINAL_TOLERANCE};
    MW_TRY(descend(run, problem, fit->objects, &iteration));
    iteration.count += best->count;
    *best = iteration;
    return MW_OK;
}

/* The starts run within the leading axes of the mean, and the best goes on in the whole space. */
static mw_status search(mw_run *run, const void *problem, int iterations, mw_source_fit *fit)
{
    const size_t n = fit->objects.n_rows, n_dims = fit->objects.n_columns;
    const size_t n_axes = MW_MIN(n, MW_MAX(LEAST_BASIS, BASIS_PER_DIM * n_dims));
    search_problem small = {.n_dims = n_dims, .iterations = iterations};
    mw_matrix basis;
    mw_search_effort effort;
    MW_TRY(mw_scratch_matrix(run, n, n_axes, &basis));
    MW_TRY(mw_find_common_basis(run, problem, basis));
    MW_TRY(mw_project_products(run, problem, basis, &small.projected));
    MW_TRY(mw_plan_search(run, STARTS, iterations, &effort));
    MW_TRY(
        mw_best_of_starts(run,
                          &(mw_starts){effort.n_starts, n_axes * n_dims * sizeof(double), run_start,
                                       &small, effort.all_starts ? 0 : ENOUGH_AGREEING, AGREEMENT},
                          &fit->starts));
    mw_multiply(MW_A_B, basis, mw_matrix_view(fit->starts.model, n_axes, n_dims), fit->objects);
    return improve(run, problem, iterations, fit);
}

static mw_status prepare(mw_run *run, const mw_sources *sources, void **problem, double *total_ss)
{
    mw_scalar_products *products = *problem;
    if (!products)
        MW_NEW(run, products, 1);
    *problem = products;
    return mw_form_scalar_products(run, sources, products, total_ss);
}

static mw_status weigh(mw_run *run, const void *problem, const mw_source_fit *fit)
{
    const size_t mark = mw_mark(run), n_dims = fit->objects.n_columns;
    strain s;
    MW_TRY(new_strain(run, problem, n_dims, &s));
    MW_TRY(solve_weights(run, &s, fit->objects));
    mw_copy_matrix(s.weights, fit->weights);
    for (size_t k = 0; k < s.weights.n_rows; k++)
        fit->explained_ss[k] = mw_dot(mw_row(s.weights, k), mw_row(s.cross, k), n_dims);
    mw_rewind(run, mark);
    return MW_OK;
}

static double distance(const mw_source_fit *fit, size_t source, size_t i, size_t j)
{
    double sum = 0;
    for (size_t r = 0; r < fit->objects.n_columns; r++) {
        const double difference = mw_row(fit->objects, i)[r] - mw_row(fit->objects, j)[r];
        sum += mw_row(fit->weights, source)[r] * difference * difference;
    }
    return sqrt(sum);
}

/* Each dimension gets a mean of 0 and a variance of 1, so that the weights carry its size. */
static mw_status arrange(mw_run *run, const mw_source_fit *fit)
{
    const mw_matrix x = fit->objects;
    double *importance;
    MW_NEW(run, importance, x.n_columns);
    mw_centre_points(x, NULL);
    mw_normalise_columns(x, importance);
    for (size_t r = 0; r < x.n_columns; r++) {
        importance[r] *= importance[r] * mw_column_length(fit->weights, r);
        mw_scale_column(x, r, (mw_points_down(x, r) ? -1 : 1) * sqrt((double)x.n_rows));
    }
    return mw_sort_source_parts(run, x, importance);
}

const mw_source_model mw_indscal_model = {
    .name = "INDSCAL",
    .option = "dims",
    .part = "dimension",
    .prefix = "dim",
    .objects_table = "components-1",
    .weights_table = "components-2",
    .unit_power = 2,
    .prepare = prepare,
    .search = search,
    .improve = improve,
    .weigh = weigh,
    .dissimilarity = distance,
    .arrange = arrange,
};
