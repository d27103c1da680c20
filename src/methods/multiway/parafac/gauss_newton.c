/* Damped Gauss-Newton steps on all modes at once, which cross the swamps where alternating least
 * squares crawls. Conjugate gradients find each step from the factors' Gram matrices alone, without
 * the array or the Jacobian J (Sorber, Van Barel and De Lathauwer 2013).
 *
 * Missing cells are set to the model's values, which makes the gradient exact. J'J is then taken as
 * that of the whole array times the share observed, which is close if they are spread evenly. */
#include "methods/multiway/parafac/model.h"
#include "methods/multiway/parafac/mttkrp.h"
#include "numeric/skinny.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_CG_STEPS = 30 };
static const double CG_TOLERANCE = 1e-4; /* on the preconditioned squared residual */
static const double LEAST_DAMPING = 1e-12;

typedef struct point {
    mw_parafac_model model, descent; /* `descent` is minus half the loss's gradient */
    mw_components grams, other_grams;
    double loss;
} point;

typedef struct solver {
    const mw_parafac_problem *problem;
    mw_cells filled; /* the array with its missing cells as they stand */
    double share_observed;
    mw_mttkrp tree;
    point now, trial;
    mw_parafac_model step, residual, direction, image; /* of conjugate gradients */
    mw_components inverses, overlaps;
    mw_matrix pair_grams; /* for modes m < n, a row: the product of all the other Gram matrices */
    mw_matrix coupling;
    double damping;
} solver;

static mw_status set_up(mw_run *run, const mw_parafac_problem *problem, solver *s)
{
    const int n_modes = problem->x->n_modes;
    const size_t rank = problem->rank;
    *s = (solver){.problem = problem, .filled = *problem->x};
    s->filled.is_missing = NULL;
    s->share_observed = 1 - (double)problem->x->n_missing / (double)mw_size_of_cells(problem->x);
    mw_parafac_model *const models[] = {&s->now.model,     &s->now.descent, &s->trial.model,
                                        &s->trial.descent, &s->step,        &s->residual,
                                        &s->direction,     &s->image};
    mw_components *const grams[] = {&s->now.grams,         &s->now.other_grams, &s->trial.grams,
                                    &s->trial.other_grams, &s->inverses,        &s->overlaps};
    for (size_t i = 0; i < MW_COUNT(models); i++)
        MW_TRY(mw_new_parafac(run, problem, models[i]));
    for (size_t i = 0; i < MW_COUNT(grams); i++)
        MW_TRY(mw_new_grams(run, n_modes, rank, grams[i]));
    MW_TRY(
        mw_scratch_matrix(run, mw_count_pairs((size_t)n_modes - 1), rank * rank, &s->pair_grams));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &s->coupling));
    return mw_new_mttkrp(run, &s->filled, MW_READ_VALUES, rank, &s->tree);
}

static double *pair_gram(const solver *s, int m, int n)
{
    return mw_row(s->pair_grams, mw_count_pairs((size_t)MW_MAX(m, n) - 1) + (size_t)MW_MIN(m, n));
}

static mw_status evaluate(mw_run *run, solver *s, point *p)
{
    const mw_cells *x = s->problem->x;
    const mw_components *model = &p->model.components;
    if (x->is_missing)
        MW_TRY(mw_impute_parafac(run, x, model, &p->loss));
    for (int n = 0; n < model->n_modes; n++)
        mw_multiply_skinny(run, MW_AT_B, model->factor[n], model->factor[n], p->grams.factor[n]);
    for (int n = 0; n < model->n_modes; n++) {
        mw_multiply_grams(&p->grams, ~(1U << n), p->other_grams.factor[n]);
        MW_TRY(mw_next_mttkrp(run, &s->tree, model, n, p->descent.components.factor[n]));
        mw_multiply_skinny(run, MW_A_B, model->factor[n], p->other_grams.factor[n],
                           s->image.components.factor[n]);
    }
    const size_t first_size = model->factor[0].n_rows * model->factor[0].n_columns;
    if (!x->is_missing)
        p->loss = x->total_ss - 2 * mw_dot(p->model.parameters, p->descent.parameters, first_size) +
                  mw_dot(p->model.parameters, s->image.parameters, first_size);
    mw_add_multiple(-1, s->image.parameters, p->descent.parameters, p->model.n_parameters);
    return MW_OK;
}

/* image = (J'J + damping I) direction. */
static void apply_curvature(const mw_run *run, const solver *s, double damping)
{
    const mw_components *model = &s->now.model.components, *direction = &s->direction.components;
    const size_t size = s->pair_grams.n_columns;
    for (int n = 0; n < model->n_modes; n++)
        mw_multiply_skinny(run, MW_AT_B, direction->factor[n], model->factor[n],
                           s->overlaps.factor[n]);
    for (int n = 0; n < model->n_modes; n++) {
        memset(s->coupling.values, 0, size * sizeof(double));
        for (int m = 0; m < model->n_modes; m++) {
            if (m == n)
                continue;
            const double *others = pair_gram(s, m, n), *overlap = s->overlaps.factor[m].values;
            for (size_t i = 0; i < size; i++)
                s->coupling.values[i] += others[i] * overlap[i];
        }
        const mw_matrix image = s->image.components.factor[n];
        mw_multiply_skinny(run, MW_A_B, direction->factor[n], s->now.other_grams.factor[n], image);
        mw_add_skinny(run, MW_A_B, model->factor[n], s->coupling, true, image);
    }
    mw_add_multiple(damping, s->direction.parameters, s->image.parameters, s->image.n_parameters);
}

/* The preconditioner is the inverse of J'J's diagonal blocks: a step of alternating least squares.
 */
static mw_status prepare_curvature(mw_run *run, const solver *s, double damping)
{
    const size_t rank = s->problem->rank;
    for (int n = 0; n < s->inverses.n_modes; n++) {
        for (int m = 0; m < n; m++)
            mw_multiply_grams(&s->now.grams, ~(1U << m | 1U << n),
                              mw_matrix_view(pair_gram(s, m, n), rank, rank));
        mw_copy_matrix(s->now.other_grams.factor[n], s->coupling);
        memset(s->inverses.factor[n].values, 0, rank * rank * sizeof(double));
        for (size_t r = 0; r < rank; r++) {
            mw_row(s->coupling, r)[r] += damping;
            mw_row(s->inverses.factor[n], r)[r] = 1;
        }
        MW_TRY(mw_solve_gram(run, s->coupling, s->inverses.factor[n]));
    }
    return MW_OK;
}

/* Sets `image` to the preconditioned residual, and returns its product with the residual. */
static double precondition(const mw_run *run, const solver *s)
{
    for (int n = 0; n < s->inverses.n_modes; n++)
        mw_multiply_skinny(run, MW_A_B, s->residual.components.factor[n], s->inverses.factor[n],
                           s->image.components.factor[n]);
    return mw_dot(s->residual.parameters, s->image.parameters, s->image.n_parameters);
}

/* Solves (J'J + damping I) step = descent, and returns the gain that the linear model promises. */
static double find_step(const mw_run *run, const solver *s, double damping)
{
    const size_t size = s->step.n_parameters;
    double *step = s->step.parameters, *direction = s->direction.parameters;
    double *residual = s->residual.parameters, *image = s->image.parameters;
    memset(step, 0, size * sizeof *step);
    memcpy(residual, s->now.descent.parameters, size * sizeof *residual);
    double norm = precondition(run, s);
    const double enough = CG_TOLERANCE * norm;
    memcpy(direction, image, size * sizeof *direction);
    for (int k = 0; k < MOST_CG_STEPS && norm > enough; k++) {
        apply_curvature(run, s, damping);
        const double curvature = mw_dot(direction, image, size), last_norm = norm;
        if (!(curvature > 0))
            break;
        mw_add_multiple(norm / curvature, direction, step, size);
        mw_add_multiple(-norm / curvature, image, residual, size);
        norm = precondition(run, s);
        const double kept = norm / last_norm;
        for (size_t i = 0; i < size; i++)
            direction[i] = image[i] + kept * direction[i];
    }
    return mw_dot(step, s->now.descent.parameters, size) + damping * mw_dot(step, step, size);
}

static double mean_curvature(const point *p)
{
    const mw_matrix gram = p->other_grams.factor[0];
    double sum = 0;
    for (size_t r = 0; r < gram.n_rows; r++)
        sum += mw_row(gram, r)[r];
    return sum / (double)gram.n_rows;
}

/* A step that promises next to nothing is the last, and is taken without a pass over the array. */
static mw_status try_step(mw_run *run, solver *s, double tolerance, bool *is_last)
{
    const double damping = s->damping * mean_curvature(&s->now);
    const size_t size = s->step.n_parameters;
    MW_TRY(prepare_curvature(run, s, damping));
    const double promised = find_step(run, s, damping) / s->share_observed;
    memcpy(s->trial.model.parameters, s->now.model.parameters, size * sizeof(double));
    mw_add_multiple(1 / s->share_observed, s->step.parameters, s->trial.model.parameters, size);
    mw_balance_components(&s->trial.model.components, 0);
    *is_last = promised <= tolerance * s->now.loss + 16 * DBL_EPSILON * s->problem->x->total_ss;
    if (*is_last)
        s->trial.loss = s->now.loss - promised;
    else
        MW_TRY(evaluate(run, s, &s->trial));

    const double delivered = (s->now.loss - s->trial.loss) / promised;
    if (delivered > 0) {
        const point old = s->now;
        s->now = s->trial;
        s->trial = old;
        s->damping = fmax(s->damping * fmax(1 - pow(2 * delivered - 1, 3), 0.2), LEAST_DAMPING);
    } else {
        s->damping *= 8;
    }
    return MW_OK;
}

mw_status mw_parafac_gauss_newton(mw_run *run, const mw_parafac_problem *problem, double damping,
                                  const mw_parafac_model *model, mw_iteration *iteration)
{
    const size_t mark = mw_mark(run), bytes = model->n_parameters * sizeof(double);
    solver s;
    MW_TRY(set_up(run, problem, &s));
    s.damping = damping;
    memcpy(s.now.model.parameters, model->parameters, bytes);
    mw_balance_components(&s.now.model.components, 0);
    MW_TRY(evaluate(run, &s, &s.now));
    while (mw_keep_iterating(run, iteration)) {
        bool is_last;
        MW_TRY(try_step(run, &s, iteration->tolerance, &is_last));
        MW_TRY(mw_record_loss(run, iteration, s.now.loss < 0 ? 0 : s.now.loss));
        iteration->converged = is_last;
    }
    memcpy(model->parameters, s.now.model.parameters, bytes);
    mw_rewind(run, mark);
    return MW_OK;
}
