/* The yardstick for the maps: two principal components, as many dimensions as a map has, fitted to
 * the observed cells alone. */
#pragma once

#include "methods/multiway/tsom/cube.h"

/* Two values for each member, and for each of a member's cells. */
typedef struct mw_tsom_pca {
    mw_float_matrix scores, loadings;
} mw_tsom_pca;

/* `x` is centred and has weights; `total_ss` and `n_observed` are its own. */
mw_status mw_tsom_fit_pca(mw_run *run, const mw_tsom_cube *x, double total_ss, size_t n_observed,
                          mw_tsom_pca *pca);

double mw_tsom_pca_squared_error(const mw_tsom_cube *x, const mw_tsom_pca *pca);
