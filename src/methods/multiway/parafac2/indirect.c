/* With S = X_s'X_s, W = diag(w_s) Phi diag(w_s) and G = L'L, a slice's loss is
 * ||S||^2 - 2 tr(W L'SL) + tr(WGWG), so the cross-products themselves are never formed. */
#include "methods/multiway/parafac2/als.h"

#include "numeric/minimise.h"
#include "numeric/skinny.h"

#include <math.h>
#include <string.h>

typedef struct problem {
    mw_parafac2_als *als;
    double cross_ss;
    mw_matrix wg, w_gradient, phi_gradient, total_wgw;
} problem;

/* Returns the slice's loss without ||S||^2. Leaves W as its scoring matrix, from which projecting
 * back gives the sum of S L W. */
static double add_slice(const mw_run *run, const problem *p, size_t slice)
{
    const mw_parafac2_als *als = p->als;
    const size_t rank = als->rank;
    const mw_matrix w = mw_square_in(als->procrustes.scoring, slice, rank);
    const mw_matrix projected = mw_square_in(als->procrustes.grams, slice, rank);
    const double *weights = mw_row(als->procrustes.weights, slice);
    mw_weigh_phi(als->phi, weights, w);
    mw_multiply_skinny(run, MW_A_B, w, als->loadings_gram, p->wg);
    mw_add_skinny(run, MW_A_B, p->wg, w, true, p->total_wgw);
    mw_multiply_skinny(run, MW_A_B, als->loadings_gram, p->wg, p->w_gradient);
    for (size_t i = 0; i < rank * rank; i++)
        p->w_gradient.values[i] = 2 * (p->w_gradient.values[i] - projected.values[i]);
    mw_chain_weighted_phi(p->w_gradient, als->phi, weights, mw_row(als->by_slice, slice),
                          p->phi_gradient);
    double loss = 0;
    for (size_t i = 0; i < rank * rank; i++)
        loss += w.values[i] * (p->w_gradient.values[i] / 2 - projected.values[i]);
    return loss;
}

static void chain_side(const mw_parafac2_als *als, const mw_side *side, mw_matrix of_product,
                       const mw_components *gradient)
{
    for (int mode = side->first_mode; mode < side->first_mode + side->n_modes; mode++) {
        mw_multiply_side(side, &als->model, mode, als->others);
        mw_sum_by_level(side, mode, of_product, als->others, gradient->factor[mode]);
    }
}

static mw_status evaluate(mw_run *run, void *argument, const double *parameters, double *loss,
                          double *gradient)
{
    const problem *p = argument;
    mw_parafac2_als *als = p->als;
    const mw_slices *slices = als->slices;
    MW_TRY(mw_load_parafac2(run, als, parameters));
    memset(p->phi_gradient.values, 0, als->rank * als->rank * sizeof(double));
    memset(p->total_wgw.values, 0, als->rank * als->rank * sizeof(double));
    double residual = p->cross_ss;
    for (size_t s = 0; s < slices->groups.count; s++)
        residual += add_slice(run, p, s);
    *loss = residual / p->cross_ss + MW_PARAFAC2_LOSS_FLOOR;

    const mw_components by_mode = mw_parafac2_in(slices, als->rank, gradient);
    MW_TRY(mw_project_back(run, als));
    mw_multiply_add(MW_A_B, 4, als->loadings, p->total_wgw, -4, als->back);
    chain_side(als, &slices->groups, als->by_slice, &by_mode);
    chain_side(als, &slices->columns, als->back, &by_mode);
    mw_multiply_add(MW_A_B, 2, als->procrustes.f, p->phi_gradient, 0,
                    by_mode.factor[mw_rows_mode(slices)]);
    for (size_t i = mw_count_parafac2_parameters(slices, als->rank); i-- > 0;)
        gradient[i] /= p->cross_ss;
    return MW_OK;
}

mw_status mw_fit_cross_products(mw_run *run, mw_parafac2_als *als, double cross_ss,
                                double *parameters, mw_iteration *iteration)
{
    const size_t n_parameters = mw_count_parafac2_parameters(als->slices, als->rank);
    problem p = {.als = als, .cross_ss = cross_ss};
    mw_matrix *const squares[] = {&p.wg, &p.w_gradient, &p.phi_gradient, &p.total_wgw};
    for (size_t i = 0; i < MW_COUNT(squares); i++)
        MW_TRY(mw_scratch_matrix(run, als->rank, als->rank, squares[i]));
    double *bounds;
    MW_NEW(run, bounds, n_parameters);
    const mw_components by_mode = mw_parafac2_in(als->slices, als->rank, bounds);
    for (int mode = 0; mode < by_mode.n_modes; mode++)
        for (size_t i = 0; i < by_mode.factor[mode].n_rows * als->rank; i++)
            by_mode.factor[mode].values[i] = mw_has_mode(als->nonnegative, mode) ? 0 : -INFINITY;
    return mw_minimise(
        run, &(mw_smooth_problem){n_parameters, evaluate, &p, als->nonnegative ? bounds : NULL},
        parameters, iteration);
}
