/* An array's unfoldings times the Khatri-Rao product of the other modes' factors, by a dimension
 * tree (Phan, Tichavsky and Cichocki 2013): the modes are split into two sides, and one pass over
 * the array serves all modes of a side. No product spans both sides. */
#pragma once

#include "methods/multiway/components/cells.h"
#include "numeric/kernel.h"

typedef struct mw_mttkrp {
    const mw_cells *x;
    mw_reading reading;
    int split;
    mw_matrix side[2]; /* one side's partial result, and the other's Khatri-Rao product */
    double *spare;
} mw_mttkrp;

mw_status mw_new_mttkrp(mw_run *run, const mw_cells *x, mw_reading reading, size_t n_columns,
                        mw_mttkrp *tree);

/* Call it for each mode in turn, from the first; in between, that mode's factor may change. */
mw_status mw_next_mttkrp(mw_run *run, const mw_mttkrp *tree, const mw_components *factors, int mode,
                         mw_matrix cross);

/* The columnwise Kronecker product of the factors from `begin` to `end` - 1; of none, a row of 1s.
 */
void mw_khatri_rao(const mw_run *run, const mw_components *factors, int begin, int end,
                   double *product);

/* Replaces the first `n_rows` rows of `product` by their Khatri-Rao product with `factor`. */
MW_DECLARE_KERNEL(void, mw_extend_khatri_rao, (double *product, size_t n_rows, mw_matrix factor));

/* cross[i] = the sum over b and a of before[b] * partial[b, i, a] * after[a], which are all rows.
 */
MW_DECLARE_KERNEL(void, mw_fold_side,
                  (const double *partial, mw_around shape, const double *before,
                   const double *after, mw_matrix cross));
