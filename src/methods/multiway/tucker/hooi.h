/* Fitting a Tucker model from one start. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/tucker/model.h"

/* Every call on the same run draws the same start. */
mw_status mw_start_tucker_at_random(mw_run *run, const mw_tucker_model *model);

/* The leading singular vectors of each mode in turn. */
mw_status mw_start_tucker_by_svd(mw_run *run, const mw_cells *x, const mw_tucker_model *model);

/* A view of about one in a hundred of the last mode's fibres. */
mw_matrix mw_sample_fibres(const mw_cells *x);

/* Moves U towards the fibres' leading vectors. */
mw_status mw_take_power_steps(mw_run *run, mw_matrix fibres, int n_steps, mw_matrix u);

/* For a large array: the last mode from a sample of its fibres, which often spares an iteration. */
mw_status mw_start_tucker_by_sample(mw_run *run, const mw_cells *x, const mw_tucker_model *model);

mw_status mw_orthonormalise_tucker(mw_run *run, const mw_tucker_model *model);

/* Iteration number `count` of mw_hooi. It updates the core, and all the factors but one. */
mw_status mw_hooi_step(mw_run *run, const mw_cells *x, int count, const mw_tucker_model *model);

/* Higher-order orthogonal iteration on the cells as they stand, missing or not. An iteration reads
 * the array once, and its loss is `x->total_ss` less the core's sum of squares. */
mw_status mw_hooi(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                  mw_iteration *iteration);

/* Fits the observed cells, or goes on doing so. It starts from the missing cells as they stand, and
 * leaves a recent imputation in them. */
mw_status mw_fit_tucker_from(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                             mw_iteration *iteration);
