/* Whether the data support a number of components. */
#pragma once

#include "methods/multiway/parafac/fit.h"

/* The most components that an array of this shape, with so many observed cells, can determine. */
size_t mw_most_components(const mw_cells *x);

/* Core consistency (Bro and Kiers 2003) in per cent, on the cells as they stand; NaN if a mode has
 * fewer levels than there are components. */
mw_status mw_core_consistency(mw_run *run, const mw_cells *x, const mw_components *model,
                              double *consistency);

/* Fits the odd and the even levels of `mode` apart. Row r of `congruences` compares their versions
 * of the model's component r: over all the other modes in column `mode`, and in each alone in its
 * own column. It has no rows if a half cannot support the rank. */
mw_status mw_split_half(mw_run *run, const mw_parafac_problem *problem, mw_parafac_effort effort,
                        const mw_components *model, int mode, mw_matrix *congruences);
