/* The model: slice s is P_s F diag(w_s) L', where P_s has orthonormal columns, so that the scores
 * P_s F have the same cross-products Phi = F'F in every slice. The weights w and the loadings L are
 * each the product of one factor or more, which gives the four-way forms.
 *
 * Its mw_components are the groupings' factors, then F in the place of the rows, then the factors
 * of the variables. */
#pragma once

#include "methods/multiway/components/components.h"

/* The modes over which the slices, or the columns, are laid out. Slices may lack combinations. */
typedef struct mw_side {
    int first_mode, n_modes;
    size_t count;
    size_t extent[MW_MAX_MODES];
    int32_t *level[MW_MAX_MODES]; /* of each slice or column */
} mw_side;

typedef struct mw_slices {
    mw_side groups, columns;
    size_t *first_row; /* slice s has the rows first_row[s] to first_row[s + 1] - 1 */
    mw_matrix rows;
    double observed_ss; /* which compressing the rows or the columns leaves as it was */
    size_t n_missing;
    size_t *missing; /* the cells of `rows` that hold imputed values */
} mw_slices;

static inline mw_matrix mw_slice_of(const mw_slices *slices, mw_matrix stacked, size_t slice)
{
    return mw_rows(stacked, slices->first_row[slice], slices->first_row[slice + 1]);
}

/* The square matrix that a row of `stack` holds. */
static inline mw_matrix mw_square_in(mw_matrix stack, size_t row, size_t rank)
{
    return mw_matrix_view(mw_row(stack, row), rank, rank);
}

static inline int mw_rows_mode(const mw_slices *slices)
{
    return slices->groups.n_modes;
}

/* Every combination of the levels, the last mode fastest. */
mw_status mw_cross_side(mw_run *run, int first_mode, int n_modes, const size_t *extent,
                        mw_side *side);

size_t mw_count_parafac2_parameters(const mw_slices *slices, size_t rank);

/* The factors lie in `parameters` one after the other. */
mw_components mw_parafac2_in(const mw_slices *slices, size_t rank, const double *parameters);

/* The weights or the loadings: the product of the side's factors, but for that of the mode
 * `skipped`
 * (-1 for none). */
void mw_multiply_side(const mw_side *side, const mw_components *model, int skipped,
                      mw_matrix product);

/* Sums `values` times `others`, cell by cell, over the slices or columns at each level of `mode`.
 */
void mw_sum_by_level(const mw_side *side, int mode, mw_matrix values, mw_matrix others,
                     mw_matrix sums);

/* Puts the imputed values that follow the model in `parameters` into the slices. */
mw_status mw_fill_missing(mw_run *run, const mw_slices *slices, size_t rank,
                          const double *parameters);

/* Gives the missing cells the products of their scores and loadings: in the list `imputed`, or if
 * that is NULL in the rows. `correction` is what they add to the loss of the observed cells beyond
 * the sums of products: their old squares, less their squared residuals. */
mw_status mw_impute_products(mw_run *run, const mw_slices *slices, mw_matrix scores,
                             mw_matrix loadings, double *imputed, double *correction);

/* diag(w) Phi diag(w): the cross-products of a slice's weighted scores. */
void mw_weigh_phi(mw_matrix phi, const double *weights, mw_matrix weighted);

/* From a symmetric gradient with respect to that matrix, sets the gradient with respect to w and
 * adds to that with respect to Phi. */
void mw_chain_weighted_phi(mw_matrix gradient, mw_matrix phi, const double *weights,
                           double *weights_gradient, mw_matrix phi_gradient);

/* Negates each level whose weights go against `direction`, which its P_s makes up for. */
void mw_turn_levels(mw_matrix weights, const double *direction);

/* The standard form of mw_arrange_components, with the signs that the model leaves free chosen so
 * that loadings point up and weights are positive where they can be. */
mw_status mw_arrange_parafac2(mw_run *run, int n_groupings, const mw_components *model);

/* Adds the table `correlations`, the cosines between the components' scores, and its view. */
mw_status mw_write_correlations(mw_run *run, mw_matrix f);
