/* Non-negative least squares from cross-products (Lawson and Hanson 1974; Bro and De Jong 1997). */
#pragma once

#include "numeric/linalg.h"

/* Sets each row x of X to the x >= 0 that minimises x G x' - 2 x c', where c is that row of `cross`
 * and G is positive semidefinite. X comes in as the start, which may be zero; a near one is
 * quicker.
 */
mw_status mw_solve_nonnegative(mw_run *run, mw_matrix gram, mw_matrix cross, mw_matrix x);

/* The same if `nonnegative`, and otherwise without the constraint. */
static inline mw_status mw_solve_normal_equations(mw_run *run, bool nonnegative, mw_matrix gram,
                                                  mw_matrix cross, mw_matrix x)
{
    if (nonnegative)
        return mw_solve_nonnegative(run, gram, cross, x);
    mw_copy_matrix(cross, x);
    return mw_solve_gram(run, gram, x);
}
