/* Alternating least squares (Harshman 1970; Carroll and Chang 1970), extrapolated. With missing
 * cells each level is solved on its own observed ones, which converges however few they are. */
#include "methods/multiway/components/level_scores.h"
#include "methods/multiway/components/progress.h"
#include "methods/multiway/parafac/model.h"
#include "methods/multiway/parafac/mttkrp.h"
#include "numeric/accelerate.h"
#include "numeric/nonnegative.h"
#include "numeric/skinny.h"

#include <math.h>

/* A component that a constraint wipes out is kept at this share of the data, so that it can return.
 */
static const double DORMANT = 1e-12;
static const double QUICK = 0.1;

typedef struct als {
    const mw_parafac_problem *problem;
    mw_mttkrp values, ones;
    mw_components grams;
    mw_components coordinates; /* the factors as the array sees them */
    mw_components pairs;       /* of the factors' columns, if cells are missing */
    /* The normal equations of the mode at hand, with room for the longest. */
    mw_matrix gram, level_gram, cross, level_pairs, spare;
} als;

static mw_status set_up(mw_run *run, const mw_parafac_problem *problem, const mw_components *model,
                        als *state)
{
    const mw_cells *x = problem->x;
    const size_t rank = problem->rank, n_pairs = mw_count_pairs(rank);
    *state = (als){.problem = problem};
    state->coordinates.n_modes = state->pairs.n_modes = x->n_modes;
    size_t longest = 0;
    for (int n = 0; n < x->n_modes; n++) {
        longest = MW_MAX(longest, model->factor[n].n_rows);
        if (problem->bases.factor[n].values)
            MW_TRY(mw_scratch_matrix(run, x->extent[n], rank, &state->coordinates.factor[n]));
        if (x->is_missing)
            MW_TRY(mw_scratch_matrix(run, x->extent[n], n_pairs, &state->pairs.factor[n]));
    }
    if (x->is_missing) {
        MW_TRY(mw_new_mttkrp(run, x, MW_READ_ONES, n_pairs, &state->ones));
        MW_TRY(mw_scratch_matrix(run, longest, n_pairs, &state->level_pairs));
    }
    MW_TRY(mw_new_mttkrp(run, x, MW_READ_VALUES, rank, &state->values));
    MW_TRY(mw_new_grams(run, x->n_modes, rank, &state->grams));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &state->gram));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &state->level_gram));
    MW_TRY(mw_scratch_matrix(run, longest, rank, &state->spare));
    return mw_scratch_matrix(run, longest, rank, &state->cross);
}

/* Brings all that depends on one mode's factor up to date. */
static void refresh(const mw_run *run, als *state, int mode, mw_matrix factor)
{
    const mw_matrix basis = state->problem->bases.factor[mode];
    mw_multiply_skinny(run, MW_AT_B, factor, factor, state->grams.factor[mode]);
    if (basis.values)
        mw_multiply_skinny(run, MW_AT_B, basis, factor, state->coordinates.factor[mode]);
    else
        state->coordinates.factor[mode] = factor;
    if (state->problem->x->is_missing)
        mw_multiply_pairs(factor, state->pairs.factor[mode]);
}

static mw_status form_normal_equations(mw_run *run, als *state, int mode, size_t n_rows)
{
    const mw_cells *x = state->problem->x;
    const mw_matrix basis = state->problem->bases.factor[mode];
    const mw_matrix direct =
        mw_rows(basis.values ? state->spare : state->cross, 0, x->extent[mode]);
    mw_multiply_grams(&state->grams, ~(1U << mode), state->gram);
    MW_TRY(mw_next_mttkrp(run, &state->values, &state->coordinates, mode, direct));
    if (basis.values)
        mw_multiply_skinny(run, MW_A_B, basis, direct, mw_rows(state->cross, 0, n_rows));
    if (x->is_missing)
        MW_TRY(mw_next_mttkrp(run, &state->ones, &state->pairs, mode,
                              mw_rows(state->level_pairs, 0, n_rows)));
    return MW_OK;
}

/* Sets `spare` to each row of the factor times its level's Gram matrix. */
static mw_matrix times_grams(const mw_run *run, const als *state, mw_matrix factor)
{
    const mw_matrix product = mw_rows(state->spare, 0, factor.n_rows);
    if (!state->problem->x->is_missing)
        mw_multiply_skinny(run, MW_A_B, factor, state->gram, product);
    else
        for (size_t i = 0; i < factor.n_rows; i++) {
            mw_unpack_pairs(mw_row(state->level_pairs, i), state->level_gram);
            mw_multiply_skinny(run, MW_A_B, mw_rows(factor, i, i + 1), state->level_gram,
                               mw_rows(product, i, i + 1));
        }
    return product;
}

/* The factor is Q D, with Q orthonormal by Procrustes and then D diagonal by least squares. Missing
 * cells count at the model's values. `spare` is overwritten. */
static mw_status solve_orthogonal(mw_run *run, const als *state, mw_matrix factor)
{
    const mw_matrix target = mw_rows(state->spare, 0, factor.n_rows);
    const size_t size = factor.n_rows * factor.n_columns;
    times_grams(run, state, factor);
    for (size_t i = 0; i < size; i++)
        target.values[i] = state->cross.values[i] - target.values[i];
    mw_add_skinny(run, MW_A_B, factor, state->gram, true, target);
    for (size_t r = 0; r < factor.n_columns; r++) {
        const double length = mw_column_length(factor, r);
        for (size_t i = 0; i < factor.n_rows; i++)
            mw_row(factor, i)[r] = mw_row(target, i)[r] * length;
    }
    MW_TRY(mw_nearest_orthonormal(run, factor));
    mw_multiply_skinny(run, MW_AT_B, factor, target, state->level_gram);
    for (size_t r = 0; r < factor.n_columns; r++) {
        const double weight = mw_row(state->gram, r)[r];
        mw_scale_column(factor, r, weight > 0 ? mw_row(state->level_gram, r)[r] / weight : 0);
    }
    return MW_OK;
}

static mw_status solve(mw_run *run, const als *state, int mode, mw_matrix factor)
{
    if (mw_has_mode(state->problem->orthogonal, mode))
        return solve_orthogonal(run, state, factor);
    const bool nonnegative = mw_has_mode(state->problem->nonnegative, mode);
    if (!state->problem->x->is_missing)
        return mw_solve_normal_equations(run, nonnegative, state->gram,
                                         mw_rows(state->cross, 0, factor.n_rows), factor);
    return mw_solve_levels(run, nonnegative, state->level_pairs, state->cross, factor);
}

/* Zero would be a trap, since the other modes would follow. */
static void wake_zero_columns(mw_matrix factor, double value)
{
    for (size_t r = 0; r < factor.n_columns; r++) {
        size_t i = 0;
        while (i < factor.n_rows && mw_row(factor, i)[r] == 0)
            i++;
        if (i == factor.n_rows)
            mw_row(factor, r % factor.n_rows)[r] = value;
    }
}

static mw_status sweep(mw_run *run, void *problem, double *parameters, double *loss)
{
    als *state = problem;
    const mw_cells *x = state->problem->x;
    const mw_components model = mw_lay_out_parafac(state->problem, parameters).components;
    const double dormant = DORMANT * pow(x->total_ss, 0.5 / x->n_modes);
    for (int n = 0; n < x->n_modes; n++)
        refresh(run, state, n, model.factor[n]);
    for (int n = 0; n < x->n_modes; n++) {
        MW_TRY(form_normal_equations(run, state, n, model.factor[n].n_rows));
        if (mw_has_mode(state->problem->fixed, n))
            continue;
        MW_TRY(solve(run, state, n, model.factor[n]));
        wake_zero_columns(model.factor[n], dormant);
        refresh(run, state, n, model.factor[n]);
    }
    const mw_matrix last = model.factor[x->n_modes - 1];
    const size_t size = last.n_rows * last.n_columns;
    *loss = x->total_ss - 2 * mw_dot(last.values, state->cross.values, size) +
            mw_dot(last.values, times_grams(run, state, last).values, size);
    *loss = *loss < 0 ? 0 : *loss;
    mw_balance_components(&model, DORMANT * sqrt(x->total_ss));
    return MW_OK;
}

/* Extrapolation takes sweeps in threes, which is wasteful while the gains are falling fast. */
static mw_status sweep_while_quick(mw_run *run, als *state, double *parameters,
                                   mw_iteration *iteration)
{
    double gain = 0, earlier_gain = INFINITY;
    while (gain < QUICK * earlier_gain && mw_keep_iterating(run, iteration)) {
        double loss;
        earlier_gain = iteration->count > 1 ? gain : INFINITY;
        MW_TRY(sweep(run, state, parameters, &loss));
        MW_TRY(mw_record_gain(run, iteration, loss, &gain));
    }
    return MW_OK;
}

mw_status mw_parafac_als(mw_run *run, const mw_parafac_problem *problem,
                         const mw_parafac_model *model, mw_iteration *iteration)
{
    const size_t mark = mw_mark(run);
    als state;
    MW_TRY(set_up(run, problem, &model->components, &state));
    MW_TRY(sweep_while_quick(run, &state, model->parameters, iteration));
    MW_TRY(mw_accelerate(run, &(mw_descent){model->n_parameters, sweep, &state}, model->parameters,
                         iteration));
    mw_rewind(run, mark);
    return MW_OK;
}
