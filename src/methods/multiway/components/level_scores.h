/* Least squares for each level of one mode, on the cells that are observed at that level. */
#pragma once

#include "methods/multiway/components/cells.h"
#include "numeric/kernel.h"

typedef struct mw_level_regression {
    const mw_cells *x; /* with missing cells */
    int mode;
    mw_matrix patterns; /* a row for each cell of a level, and a column for each score */
    double ridge;       /* above 0 */
    mw_matrix scores;   /* optional: gets a row for each level */
    bool imputes;       /* gives the missing cells their fitted values */
} mw_level_regression;

/* Over all levels. */
typedef struct mw_level_sums {
    double loss;
    mw_matrix pull; /* the residuals times the scores: minus half the gradient in the patterns */
    mw_matrix gram; /* of the scores */
} mw_level_sums;

mw_status mw_regress_levels(mw_run *run, const mw_level_regression *regression,
                            mw_level_sums *sums);

/* As mw_solve_normal_equations, but each row has a Gram matrix of its own, packed in `pairs`. */
mw_status mw_solve_levels(mw_run *run, bool nonnegative, mw_matrix pairs, mw_matrix cross,
                          mw_matrix x);

/* The cross-products of a level's cells, summed over the levels. Each is taken from the levels that
 * have both cells, so together they may not be positive definite. */
mw_status mw_pairwise_gram(mw_run *run, const mw_cells *x, int mode, mw_matrix *gram);

/* Copies levels from `first` on into columns: their values, and 1s, with 0 for a missing cell. */
MW_DECLARE_KERNEL(void, mw_gather_observed,
                  (const mw_cells *x, int mode, size_t first, mw_matrix values, mw_matrix ones));

/* Replaces `fitted` by the observed cells' residuals, and returns their sum of squares. */
MW_DECLARE_KERNEL(double, mw_observed_residuals,
                  (mw_matrix values, mw_matrix ones, mw_matrix fitted));

/* Each column is a system: `pairs` holds its Gram matrix as mw_multiply_pairs packs it, and is
 * overwritten; `cross` becomes its solution. A variable that depends on earlier ones gets 0. */
MW_DECLARE_KERNEL(void, mw_solve_columns, (mw_matrix pairs, double ridge, mw_matrix cross));
