/* The loops over the cells in one evaluation of the stress. */
#pragma once

#include "methods/scaling/stress/disparities.h"
#include "numeric/kernel.h"

typedef struct mw_stress_evaluation {
    mw_shepard *shepard;
    mw_matrix map;
    double slide[2][MW_MOST_DIMS]; /* u and v */
    /* The derivative by a distance d is weight * (of_distance * d - disparity + constant). */
    double of_distance, constant;
} mw_stress_evaluation;

enum { MW_CELL_WEIGHTS, MW_CELL_DISTANCES, MW_CELL_SQUARES, MW_CELL_MISFITS, MW_N_CELL_SUMS };

/* These are the blocks of parallel loops over an mw_stress_evaluation. They set the distances, take
 * the sums above, and sum the gradient. */
MW_DECLARE_KERNEL(mw_status, mw_measure_cells,
                  (mw_run * run, void *argument, size_t begin, size_t end));
MW_DECLARE_KERNEL(mw_status, mw_sum_cell_squares,
                  (mw_run * run, void *argument, size_t begin, size_t end, double *sums));
MW_DECLARE_KERNEL(mw_status, mw_sum_cell_pulls,
                  (mw_run * run, void *argument, size_t begin, size_t end, double *gradient));
