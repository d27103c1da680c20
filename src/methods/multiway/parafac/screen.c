#include "methods/multiway/parafac/screen.h"

#include "methods/multiway/tucker/hooi.h"
#include "numeric/skinny.h"

#include <math.h>

enum {
    SPARE_DIMENSIONS = 5, /* beyond the rank, which keep the weak components' directions */
    COMPRESSING_ITERATIONS = 3,
    IMPUTING_ITERATIONS = 5,
    FEWEST_CELLS_TO_IMPUTE = 20000,
    NEGLIGIBLE_CELLS = 1U << 21,
    CELLS_FOR_EACH_PARAMETER = 16,
};
static const double IMPUTING_TOLERANCE = 0.05;
static const double BLIND_DAMPING = 1, POLISHING_DAMPING = 1e-6;

static void limit_ranks(const mw_cells *x, size_t most, size_t *ranks)
{
    for (int n = 0; n < x->n_modes; n++)
        ranks[n] = MW_MIN(x->extent[n], most);
    for (int n = 0; n < x->n_modes; n++)
        ranks[n] = MW_MIN(ranks[n], mw_count_cells(ranks, 0, x->n_modes) / ranks[n]);
}

static bool is_mostly_missing(const mw_cells *x)
{
    return 2 * x->n_missing > mw_size_of_cells(x);
}

bool mw_screens_on_observed(const mw_parafac_problem *problem)
{
    return problem->gapped && is_mostly_missing(problem->gapped->whole);
}

/* With no spare dimensions, which would cling to the first guess. */
static mw_status impute(mw_run *run, const mw_cells *x, size_t rank)
{
    const size_t mark = mw_mark(run);
    size_t ranks[MW_MAX_MODES];
    mw_tucker_model model;
    mw_iteration iteration = {.limit = IMPUTING_ITERATIONS, .tolerance = IMPUTING_TOLERANCE};
    limit_ranks(x, rank, ranks);
    MW_TRY(mw_impute_mean(run, x));
    MW_TRY(mw_new_tucker(run, x, ranks, &model));
    MW_TRY(mw_start_tucker_at_random(run, &model));
    MW_TRY(mw_fit_tucker_from(run, x, &model, &iteration));
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status compress(mw_run *run, const mw_parafac_problem *whole, mw_screen *screen)
{
    mw_cells x = *whole->x;
    *screen = (mw_screen){.core = x, .whole = whole};
    const size_t size = mw_size_of_cells(&x);
    size_t ranks[MW_MAX_MODES];
    limit_ranks(&x, whole->rank + SPARE_DIMENSIONS, ranks);
    if (2 * mw_count_cells(ranks, 0, x.n_modes) > size)
        return MW_OK;
    /* An orthogonal mode needs room for all its columns. */
    for (int n = 0; n < x.n_modes; n++)
        if (mw_has_mode(whole->orthogonal, n) && ranks[n] < whole->rank)
            return MW_OK;
    if (x.is_missing) {
        if (size < FEWEST_CELLS_TO_IMPUTE || is_mostly_missing(&x))
            return MW_OK;
        MW_TRY(impute(run, &x, whole->rank));
        x.total_ss = mw_dot(x.values, x.values, size);
    }
    mw_tucker_model model;
    mw_iteration iteration = {.limit = COMPRESSING_ITERATIONS};
    MW_TRY(mw_new_tucker(run, &x, ranks, &model));
    MW_TRY(mw_start_tucker_at_random(run, &model));
    MW_TRY(mw_hooi(run, &x, &model, &iteration));
    *screen = (mw_screen){model.core, model.components, iteration.loss, whole};
    screen->core.total_ss = x.total_ss;
    return MW_OK;
}

mw_status mw_make_screen(mw_run *run, const mw_parafac_problem *whole, mw_screen *screen)
{
    MW_TRY(compress(run, whole, screen));
    screen->compressed = *whole;
    screen->compressed.x = &screen->core;
    for (int n = 0; n < screen->core.n_modes; n++)
        if (mw_has_mode(whole->nonnegative, n))
            screen->compressed.bases.factor[n] = screen->bases.factor[n];
    screen->thinned_mode = -1;
    return mw_thin_screen(run, screen);
}

/* It keeps eight copies of the parameters, which must be few beside the cells. */
static bool suits_gauss_newton(const mw_parafac_problem *problem)
{
    const size_t room = MW_MAX(mw_size_of_cells(problem->x), NEGLIGIBLE_CELLS);
    return !problem->nonnegative && !problem->orthogonal &&
           mw_lay_out_parafac(problem, NULL).n_parameters <= room / CELLS_FOR_EACH_PARAMETER;
}

/* If missing cells keep Gauss-Newton steps from converging at once, they are spread unevenly. */
mw_status mw_polish_parafac(mw_run *run, const mw_screen *screen, bool is_resumed,
                            const mw_parafac_model *model, mw_iteration *iteration)
{
    const mw_parafac_problem *problem = screen->whole;
    if (problem->gapped)
        return mw_fit_parafac_patterns(run, problem->gapped, &model->components, iteration);
    const bool is_uneven = problem->x->is_missing && (is_resumed || screen->core.is_missing);
    if (suits_gauss_newton(problem) && !is_uneven)
        return mw_parafac_gauss_newton(run, problem, POLISHING_DAMPING, model, iteration);
    return mw_parafac_als(run, problem, model, iteration);
}

/* The rational start takes each mode's leading singular vectors, as far as they go. */
static mw_status draw_start(mw_run *run, const mw_parafac_problem *problem, bool is_rational,
                            const mw_components *model)
{
    const mw_cells *x = problem->x;
    const double length = pow(x->total_ss / (double)problem->rank, 0.5 / x->n_modes);
    for (int n = 0; n < x->n_modes; n++) {
        const mw_matrix factor = model->factor[n];
        const double middle = mw_has_mode(problem->nonnegative, n) ? 0 : 0.5;
        for (size_t i = 0; i < factor.n_rows * factor.n_columns; i++)
            factor.values[i] = mw_random_uniform(&run->random) - middle;
        if (is_rational) {
            mw_matrix fibres;
            MW_TRY(mw_unfold(run, x, n, &fibres));
            MW_TRY(mw_leading_vectors(
                run, fibres, mw_columns(factor, 0, MW_MIN(factor.n_rows, factor.n_columns))));
        }
        mw_normalise_columns(factor, NULL);
        for (size_t r = 0; r < factor.n_columns; r++)
            mw_scale_column(factor, r, length);
    }
    return MW_OK;
}

static mw_status fit_blind(mw_run *run, const mw_parafac_problem *problem, bool is_rational,
                           const mw_parafac_model *model, mw_iteration *iteration)
{
    MW_TRY(draw_start(run, problem, is_rational, &model->components));
    if (suits_gauss_newton(problem) && !problem->x->is_missing)
        return mw_parafac_gauss_newton(run, problem, BLIND_DAMPING, model, iteration);
    return mw_parafac_als(run, problem, model, iteration);
}

/* Copies a model, multiplying out the modes in which the copy has more rows. */
static void lift(const mw_run *run, const mw_components *bases, const mw_components *from,
                 const mw_components *to)
{
    for (int n = 0; n < from->n_modes; n++)
        if (to->factor[n].n_rows > from->factor[n].n_rows)
            mw_multiply_skinny(run, MW_A_B, bases->factor[n], from->factor[n], to->factor[n]);
        else
            mw_copy_matrix(from->factor[n], to->factor[n]);
}

/* Turns columns up in the non-negative modes; a free mode, if there is one, takes up the sign. */
static void turn_up(const mw_components *model, unsigned nonnegative)
{
    const int taker = __builtin_ctz(~nonnegative);
    for (int n = 0; n < model->n_modes; n++)
        for (size_t r = 0; mw_has_mode(nonnegative, n) && r < model->factor[n].n_columns; r++)
            if (mw_points_down(model->factor[n], r)) {
                mw_scale_column(model->factor[n], r, -1);
                if (taker < model->n_modes)
                    mw_scale_column(model->factor[taker], r, -1);
            }
}

/* Non-negativity often barely binds, so that the free solution is a near start. */
static mw_status fit_from_free(mw_run *run, const mw_parafac_problem *problem, bool is_rational,
                               const mw_parafac_model *model, mw_iteration *iteration)
{
    const mw_parafac_problem free = {.x = problem->x, .rank = problem->rank};
    mw_parafac_model free_model;
    mw_iteration free_iteration = *iteration;
    MW_TRY(mw_new_parafac(run, &free, &free_model));
    MW_TRY(fit_blind(run, &free, is_rational, &free_model, &free_iteration));
    lift(run, &problem->bases, &free_model.components, &model->components);
    turn_up(&model->components, problem->nonnegative);
    return mw_parafac_als(run, problem, model, iteration);
}

mw_status mw_screen_start(mw_run *run, const mw_screen *screen, size_t number,
                          const mw_parafac_model *model, mw_iteration *iteration)
{
    const mw_parafac_problem problem = screen->thin;
    const bool is_glance = mw_screens_on_observed(&problem);
    mw_iteration glance = {.limit = number > 0 ? 1 : iteration->limit, iteration->tolerance};
    mw_parafac_model small;
    MW_TRY(mw_new_parafac(run, &problem, &small));
    const bool is_rational = number == 0 && screen->core.values != screen->whole->x->values;
    if (problem.nonnegative && number % 2 == 0)
        MW_TRY(fit_from_free(run, &problem, is_rational, &small, iteration));
    else
        MW_TRY(fit_blind(run, &problem, is_rational, &small, is_glance ? &glance : iteration));
    if (screen->thinned_mode >= 0)
        MW_TRY(mw_undo_thinning(run, screen, &small, &iteration->loss));
    lift(run, &screen->bases, &small.components, &model->components);
    return is_glance ? mw_polish_parafac(run, screen, false, model, iteration) : MW_OK;
}
