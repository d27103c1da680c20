/* Quasi-Newton steps, in coordinates that make the Gauss-Newton matrix of a complete array the
 * identity. What the gaps add to the curvature, the steps learn. */
#include "methods/multiway/components/projection.h"

#include "methods/multiway/components/level_scores.h"
#include "numeric/minimise.h"

#include <math.h>
#include <string.h>

enum { PASSES_PER_ITERATION = 3, ITERATIONS_PER_SPELL = 10 };

/* On orthonormal patterns. A level with too few cells gets the smallest scores that fit. */
static const double RIDGE = 1e-10;
static const double LEAST_SINGULAR_VALUE = 1e-12;
/* Turning or rescaling components changes nothing, so the curvature alone is singular. */
static const double DAMPING = 1e-3;

/* The loss, and the sums behind it, in terms of an orthonormal basis of the patterns. */
typedef struct projection {
    mw_matrix basis, to_scores; /* coordinates on the basis, times the second, are scores */
    mw_level_sums sums;
} projection;

static mw_status project(mw_run *run, const mw_pattern_model *model, const double *parameters,
                         mw_matrix coordinates, projection *p)
{
    const mw_shortened *s = model->shortened;
    const size_t width = s->cells.extent[s->mode], rank = model->rank;
    mw_matrix patterns;
    double *values;
    MW_NEW(run, values, rank);
    MW_TRY(mw_scratch_matrix(run, width, rank, &patterns));
    MW_TRY(mw_scratch_matrix(run, width, rank, &p->basis));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &p->to_scores));
    MW_TRY(model->expand(run, model->shape, parameters, patterns));
    MW_TRY(mw_svd(run, patterns, p->basis, values, p->to_scores));
    for (size_t r = 0; r < rank; r++) {
        const bool is_real = values[r] > LEAST_SINGULAR_VALUE * values[0];
        mw_scale_column(p->basis, r, is_real);
        mw_scale_row(p->to_scores, r, is_real ? 1 / values[r] : 0);
    }
    return mw_regress_levels(
        run, &(mw_level_regression){s->whole, s->mode, p->basis, RIDGE, coordinates}, &p->sums);
}

static double penalised_loss(const projection *p)
{
    double loss = p->sums.loss;
    for (size_t r = 0; r < p->sums.gram.n_rows; r++)
        loss += RIDGE * mw_row(p->sums.gram, r)[r];
    return loss;
}

static mw_status find_score_gram(mw_run *run, const projection *p, mw_matrix *gram)
{
    mw_matrix half;
    MW_TRY(mw_scratch_copy(run, p->to_scores, &half));
    MW_TRY(mw_scratch_copy(run, p->to_scores, gram));
    mw_multiply(MW_A_B, p->sums.gram, p->to_scores, half);
    mw_multiply(MW_AT_B, p->to_scores, half, *gram);
    return MW_OK;
}

/* Rows whose cross-products are those of the scores. */
static mw_status find_score_roots(mw_run *run, const projection *p, mw_matrix *roots)
{
    mw_matrix gram;
    MW_TRY(find_score_gram(run, p, &gram));
    MW_TRY(mw_scratch_copy(run, gram, roots));
    return mw_root_by_eigenvalues(run, gram, *roots, NULL);
}

/* A row for each cell and score: the slopes of what the levels' own scores cannot absorb. `sizes`
 * gets each parameter's curvature before they absorb anything. */
static mw_status find_jacobian(mw_run *run, const mw_pattern_model *model, const double *parameters,
                               const projection *p, mw_matrix *jacobian, double *sizes)
{
    const size_t width = p->basis.n_rows, rank = model->rank, n = model->n_parameters;
    mw_matrix roots, slopes, absorbed;
    MW_TRY(find_score_roots(run, p, &roots));
    MW_TRY(mw_scratch_matrix(run, width * rank, n, jacobian));
    MW_TRY(mw_scratch_matrix(run, width, rank, &slopes));
    MW_TRY(mw_scratch_matrix(run, rank, rank * n, &absorbed));
    for (size_t i = 0; i < width * rank; i++) {
        const size_t mark = mw_mark(run);
        double *row = mw_row(*jacobian, i);
        memset(slopes.values, 0, width * rank * sizeof(double));
        memcpy(mw_row(slopes, i / rank), mw_row(roots, i % rank), rank * sizeof(double));
        MW_TRY(model->pull_back(run, model->shape, parameters, slopes, row));
        for (size_t k = 0; k < n; k++)
            sizes[k] += row[k] * row[k];
        mw_rewind(run, mark);
    }
    const mw_matrix by_cell = mw_matrix_view(jacobian->values, width, rank * n);
    mw_multiply(MW_AT_B, p->basis, by_cell, absorbed);
    mw_multiply_add(MW_A_B, -1, p->basis, absorbed, 1, by_cell);
    return MW_OK;
}

typedef struct spell {
    const mw_pattern_model *model;
    const double *origin;
    mw_matrix axes; /* a row for each coordinate: its step in the parameters */
    double unit;    /* of the loss */
    /* The best so far, which the first evaluation would only repeat. */
    projection *best;
    double *best_parameters;
    bool has_begun;
} spell;

static mw_status find_axes(mw_run *run, spell *s)
{
    const mw_cells *x = s->model->shortened->whole;
    const size_t n = s->model->n_parameters;
    const double scale = 2 * (1 - (double)x->n_missing / (double)mw_size_of_cells(x)) / s->unit;
    mw_matrix jacobian;
    double *sizes;
    MW_NEW(run, sizes, n);
    MW_TRY(find_jacobian(run, s->model, s->origin, s->best, &jacobian, sizes));
    MW_TRY(mw_scratch_matrix(run, n, n, &s->axes));
    mw_gram_of_columns(jacobian, s->axes);
    for (size_t k = 0; k < n; k++) {
        mw_row(s->axes, k)[k] += sizes[k] > 0 ? DAMPING * sizes[k] : s->unit;
        mw_scale_row(s->axes, k, scale);
    }
    if (!mw_whitening(s->axes))
        return mw_fail(run, MW_BAD_DATA,
                       "the computation overflowed. Rescale the data to less extreme values");
    return MW_OK;
}

static void keep_if_best(const spell *s, const projection *p, const double *parameters)
{
    if (!(penalised_loss(p) < penalised_loss(s->best)))
        return;
    s->best->sums.loss = p->sums.loss;
    mw_copy_matrix(p->sums.pull, s->best->sums.pull);
    mw_copy_matrix(p->sums.gram, s->best->sums.gram);
    mw_copy_matrix(p->basis, s->best->basis);
    mw_copy_matrix(p->to_scores, s->best->to_scores);
    memcpy(s->best_parameters, parameters, s->model->n_parameters * sizeof *parameters);
}

static mw_status evaluate(mw_run *run, void *problem, const double *place, double *loss,
                          double *gradient)
{
    spell *s = problem;
    const size_t mark = mw_mark(run), n = s->model->n_parameters;
    mw_matrix parameters, pull, slopes, raw;
    projection p = *s->best;
    MW_TRY(mw_scratch_copy(run, mw_matrix_view(s->origin, 1, n), &parameters));
    mw_multiply_add(MW_A_B, 1, mw_matrix_view(place, 1, n), s->axes, 1, parameters);
    if (s->has_begun)
        MW_TRY(project(run, s->model, parameters.values, (mw_matrix){0}, &p));
    s->has_begun = true;
    keep_if_best(s, &p, parameters.values);
    *loss = penalised_loss(&p) / s->unit;

    MW_TRY(mw_scratch_copy(run, p.sums.pull, &pull));
    MW_TRY(mw_scratch_copy(run, pull, &slopes));
    MW_TRY(mw_scratch_matrix(run, 1, n, &raw));
    mw_multiply_add(MW_A_B, -RIDGE, p.basis, p.sums.gram, 1, pull);
    mw_multiply_add(MW_A_B, -2 / s->unit, pull, p.to_scores, 0, slopes);
    MW_TRY(s->model->pull_back(run, s->model->shape, parameters.values, slopes, raw.values));
    mw_multiply(MW_A_BT, raw, s->axes, mw_matrix_view(gradient, 1, n));
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status descend_for_a_spell(mw_run *run, const mw_pattern_model *model, projection *best,
                                     double *parameters, mw_iteration *iteration)
{
    const size_t mark = mw_mark(run), n = model->n_parameters;
    const int n_iterations = MW_MIN(ITERATIONS_PER_SPELL, iteration->limit - iteration->count);
    mw_iteration passes = {n_iterations * PASSES_PER_ITERATION + 1, iteration->tolerance};
    mw_matrix origin;
    double *place;
    MW_NEW(run, place, n);
    MW_TRY(mw_scratch_copy(run, mw_matrix_view(parameters, 1, n), &origin));
    spell s = {.model = model,
               .origin = origin.values,
               .unit = penalised_loss(best),
               .best = best,
               .best_parameters = parameters};
    MW_TRY(find_axes(run, &s));
    MW_TRY(mw_minimise(run, &(mw_smooth_problem){n, evaluate, &s}, place, &passes));
    iteration->count += MW_MAX((passes.count + 1) / PASSES_PER_ITERATION, 1);
    iteration->converged = passes.converged;
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_fit_patterns(mw_run *run, const mw_pattern_model *model, double *parameters,
                          mw_iteration *iteration, mw_matrix *gram)
{
    projection best;
    MW_TRY(project(run, model, parameters, (mw_matrix){0}, &best));
    while (mw_keep_iterating(run, iteration))
        MW_TRY(descend_for_a_spell(run, model, &best, parameters, iteration));
    iteration->loss = best.sums.loss;
    return gram ? find_score_gram(run, &best, gram) : MW_OK;
}

mw_status mw_score_patterns(mw_run *run, const mw_pattern_model *model, const double *parameters,
                            mw_matrix scores)
{
    projection p;
    MW_TRY(project(run, model, parameters, scores, &p));
    return mw_multiply_in_place(run, scores, p.to_scores);
}
