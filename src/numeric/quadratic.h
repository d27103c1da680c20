/* Strictly convex quadratic programmes, by the dual active-set method of Goldfarb and Idnani
 * (1983). The constraints are asked for one at a time, so there may be very many. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* The sum of coefficient[t] x[index[t]] must be `bound` or more. */
typedef struct mw_inequality {
    size_t n_terms;
    int32_t *index; /* both have room for a term for each variable */
    double *coefficient;
    double bound;
} mw_inequality;

/* Minimise x'Hx / 2 - g'x. */
typedef struct mw_quadratic_programme {
    mw_matrix whitener;   /* mw_whitening of H; overwritten */
    const double *linear; /* g */
    /* Describes a constraint that x breaks by more than rounding, preferably the worst, or returns
     * false if there is none. */
    bool (*find_broken)(void *constraints, const double *x, mw_inequality *broken);
    void *constraints;
} mw_quadratic_programme;

MW_DECLARE_KERNEL(mw_status, mw_solve_quadratic,
                  (mw_run * run, const mw_quadratic_programme *programme, double *x,
                   bool *is_solved));

/* `*is_solved` is false if the constraints contradict each other, or rounding makes it seem so. */
static inline mw_status mw_minimise_quadratic(mw_run *run, const mw_quadratic_programme *programme,
                                              double *x, bool *is_solved)
{
    return MW_DISPATCH(run, mw_solve_quadratic)(run, programme, x, is_solved);
}
