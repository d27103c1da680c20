/* A Tucker model of the observed cells, by imputing and refitting in turn (Kiers 1997). */
#include "methods/multiway/tucker/hooi.h"
#include "numeric/accelerate.h"

#include <math.h>

enum { MOST_ADMISSIONS = 10 };
static const double FIRST_BAR = 0.02, FASTEST_LOWERING = 0.3;

static mw_status impute(mw_run *run, const mw_cells *x, const mw_tucker_model *model, double *loss)
{
    const size_t mark = mw_mark(run);
    mw_expansion expansion;
    mw_residuals residuals;
    MW_TRY(mw_expand_tucker(run, x, model, &expansion));
    MW_TRY(mw_find_residuals(run, x, &expansion, &residuals));
    *loss = residuals.loss;
    mw_rewind(run, mark);
    return MW_OK;
}

/* Zeroes the core wherever a component has less than `bar` of its sum of squares. */
static mw_status hold_back_weak(mw_run *run, const mw_tucker_model *model, double bar, bool *any)
{
    const mw_cells *core = &model->core;
    const size_t mark = mw_mark(run), size = mw_size_of_cells(core);
    const double least = sqrt(bar * mw_dot(core->values, core->values, size));
    *any = false;
    for (int n = 0; n < core->n_modes; n++) {
        if (!mw_has_mode(model->reduced, n))
            continue;
        const mw_around shape = mw_around_mode(core->n_modes, core->extent, n);
        double *sizes;
        MW_TRY(mw_tucker_sizes(run, model, n, &sizes));
        for (size_t i = 0; i < size; i++)
            if (sizes[i / shape.after % shape.extent] < least) {
                core->values[i] = 0;
                *any = true;
            }
    }
    mw_rewind(run, mark);
    return MW_OK;
}

/* A weak component would fit the errors of the first imputation, impute them again, and never let
 * go. So components join in under a bar that falls more slowly than those errors do. */
static mw_status admit_gradually(mw_run *run, const mw_cells *x, const mw_tucker_model *model)
{
    const double lowering =
        fmax((double)x->n_missing / (double)mw_size_of_cells(x), FASTEST_LOWERING);
    MW_TRY(mw_hooi_step(run, x, 0, model));
    for (int step = 0; step < MOST_ADMISSIONS; step++) {
        bool any_held_back;
        double loss;
        MW_TRY(mw_hooi_step(run, x, 1 + step % 2, model));
        MW_TRY(hold_back_weak(run, model, FIRST_BAR * pow(lowering, step), &any_held_back));
        if (!any_held_back)
            break;
        MW_TRY(impute(run, x, model, &loss));
    }
    return MW_OK;
}

typedef struct imputation {
    const mw_cells *x;
    const size_t *ranks;
} imputation;

/* Turns the factors, and the core with them, to lie nearest the old ones, so that the steps can be
 * extrapolated. */
static mw_status align(mw_run *run, const mw_tucker_model *old, const mw_tucker_model *model)
{
    mw_components turns = {.n_modes = model->core.n_modes};
    for (int n = 0; n < turns.n_modes; n++) {
        if (!mw_has_mode(model->reduced, n))
            continue;
        const mw_matrix u = model->components.factor[n];
        MW_TRY(mw_scratch_matrix(run, u.n_columns, u.n_columns, &turns.factor[n]));
        mw_multiply(MW_AT_B, u, old->components.factor[n], turns.factor[n]);
        MW_TRY(mw_nearest_orthonormal(run, turns.factor[n]));
    }
    return mw_turn_tucker(run, &turns, model->reduced, model);
}

/* Expectation, then maximisation. The loss is that from before. */
static mw_status impute_and_refit(mw_run *run, void *problem, double *parameters, double *loss)
{
    const imputation *em = problem;
    const size_t mark = mw_mark(run);
    const mw_tucker_model model = mw_lay_out_tucker(em->x, em->ranks, parameters);
    MW_TRY(impute(run, em->x, &model, loss));
    mw_matrix saved;
    MW_TRY(mw_scratch_copy(run, mw_matrix_view(parameters, 1, model.n_parameters), &saved));
    const mw_tucker_model old = mw_lay_out_tucker(em->x, em->ranks, saved.values);
    MW_TRY(mw_orthonormalise_tucker(run, &model));
    MW_TRY(mw_hooi_step(run, em->x, 1, &model));
    MW_TRY(mw_hooi_step(run, em->x, 2, &model));
    MW_TRY(align(run, &old, &model));
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_fit_tucker_from(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                             mw_iteration *iteration)
{
    if (!x->is_missing)
        return mw_hooi(run, x, model, iteration);
    if (iteration->count == 0)
        MW_TRY(admit_gradually(run, x, model));
    const mw_descent descent = {model->n_parameters, impute_and_refit,
                                &(imputation){x, model->core.extent}};
    return mw_accelerate(run, &descent, model->parameters, iteration);
}
