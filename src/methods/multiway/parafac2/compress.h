/* Smaller slices with the same fit. The loss depends on a slice only through X_s'X_s, and the
 * loadings lie close to the leading principal axes of all slices together. */
#pragma once

#include "methods/multiway/parafac2/model.h"

/* Replaces each tall slice by a square root of its cross-products. Imputed cells count as data. */
mw_status mw_compress_rows(mw_run *run, const mw_slices *slices, mw_slices *compressed);

/* The slices times the transpose of `axes`, whose rows are orthonormal. */
mw_status mw_compress_columns(mw_run *run, const mw_slices *slices, mw_matrix axes,
                              mw_slices *compressed);

/* The leading principal axes of `rows` as the rows of `axes`, and the sum of squares along each, by
 * subspace iteration. The last few are the least accurate. */
mw_status mw_find_principal_axes(mw_run *run, mw_matrix rows, int n_rounds, mw_matrix axes,
                                 double *squares);

/* Fills the missing cells from the rank-R approximation of the stacked rows, to start from. */
mw_status mw_impute_by_principal_axes(mw_run *run, const mw_slices *slices, size_t rank);

/* The sum of the squared cross-products of all slices. */
mw_status mw_sum_squared_cross_products(mw_run *run, const mw_slices *slices, double *sum);
