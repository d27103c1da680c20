/* Signs mean nothing on a basis, so a non-negative mode keeps its levels while starts are screened.
 * If it has very many, a sample stands in for them. It is drawn by leverage, so that it holds a
 * component that few levels have, and weighted to match, which changes no sign. */
#include "methods/multiway/parafac/screen.h"

#include <math.h>

enum { LEVELS_PER_DIMENSION = 128, LEAST_SAVING = 4 };

static mw_status sample_rows(mw_run *run, mw_matrix basis, mw_matrix *sample)
{
    mw_random random = mw_random_branch(&run->random, "levels", 0);
    MW_TRY(mw_scratch_matrix(run, 2 * basis.n_columns * LEVELS_PER_DIMENSION, basis.n_columns,
                             sample));
    size_t count = 0;
    for (size_t i = 0; i < basis.n_rows && count < sample->n_rows; i++) {
        const double leverage = mw_dot(mw_row(basis, i), mw_row(basis, i), basis.n_columns);
        const double chance = fmin(LEVELS_PER_DIMENSION * leverage, 1);
        if (mw_random_uniform(&random) < chance)
            mw_add_multiple(1 / sqrt(chance), mw_row(basis, i), mw_row(*sample, count++),
                            basis.n_columns);
    }
    sample->n_rows = count;
    return MW_OK;
}

mw_status mw_thin_screen(mw_run *run, mw_screen *screen)
{
    mw_parafac_problem *thin = &screen->thin;
    *thin = screen->compressed;
    for (int n = 0; n < screen->core.n_modes; n++) {
        const mw_matrix basis = thin->bases.factor[n];
        if (!basis.values || basis.n_rows < basis.n_columns * LEVELS_PER_DIMENSION * LEAST_SAVING)
            continue;
        mw_matrix sample, change;
        mw_cells *core;
        MW_NEW(run, core, 1);
        MW_TRY(sample_rows(run, basis, &sample));
        MW_TRY(mw_scratch_copy(run, sample, &thin->bases.factor[n]));
        MW_TRY(mw_orthonormalise_columns(run, thin->bases.factor[n]));
        MW_TRY(mw_scratch_matrix(run, basis.n_columns, basis.n_columns, &change));
        mw_multiply(MW_AT_B, sample, thin->bases.factor[n], change);
        MW_TRY(mw_contract_mode(run, thin->x, n, change, core));
        core->total_ss =
            screen->lost_ss + mw_dot(core->values, core->values, mw_size_of_cells(core));
        thin->x = core;
        screen->thinned_mode = n;
        return MW_OK;
    }
    return MW_OK;
}

mw_status mw_undo_thinning(mw_run *run, const mw_screen *screen, mw_parafac_model *model,
                           double *loss)
{
    const mw_parafac_model thin = *model;
    mw_parafac_problem problem = screen->compressed;
    problem.fixed = ~(1U << screen->thinned_mode);
    MW_TRY(mw_new_parafac(run, &problem, model));
    for (int n = 0; n < thin.components.n_modes; n++)
        if (n != screen->thinned_mode)
            mw_copy_matrix(thin.components.factor[n], model->components.factor[n]);
    mw_iteration once = {.limit = 1};
    MW_TRY(mw_parafac_als(run, &problem, model, &once));
    *loss = once.loss;
    return MW_OK;
}
