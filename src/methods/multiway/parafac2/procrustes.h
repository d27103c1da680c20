/* The best P_s of many slices at once, from R x R matrices alone. With M = X_s L and H = F
 * diag(w_s), P_s is the orthonormal polar factor of M H', which is M H' (H M'M H')^(-1/2). */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* All but `f` have a row for each slice. */
typedef struct mw_procrustes {
    mw_matrix f, weights;
    mw_matrix grams; /* M'M */
    mw_matrix
        eigenvectors; /* of H M'M H', as rows; the last call's are a good start for the next */
    /* The results. */
    mw_matrix rotated; /* P_s'M */
    mw_matrix scoring; /* P_s is M times this */
} mw_procrustes;

/* The doubles of workspace that the kernel needs. */
static inline size_t mw_procrustes_room(size_t rank)
{
    return 6 * rank * rank * 8;
}

MW_DECLARE_KERNEL(void, mw_solve_procrustes,
                  (const mw_procrustes *slices, size_t begin, size_t end, double *room));
