/* Products with a narrow result, such as data times a few components. BLAS would first repack the
 * data, which here costs more than the arithmetic. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* Beyond this many rows and columns of C, BLAS is quicker. */
enum { MW_SKINNY = 64 };

/* C = op(A) B, or with `adds` C += op(A) B. `form` is MW_A_B or MW_AT_B. */
MW_DECLARE_KERNEL(void, mw_skinny_product,
                  (mw_product form, mw_matrix a, mw_matrix b, bool adds, mw_matrix c));

static inline void mw_add_skinny(const mw_run *run, mw_product form, mw_matrix a, mw_matrix b,
                                 bool adds, mw_matrix c)
{
    MW_DISPATCH(run, mw_skinny_product)(form, a, b, adds, c);
}

static inline void mw_multiply_skinny(const mw_run *run, mw_product form, mw_matrix a, mw_matrix b,
                                      mw_matrix c)
{
    mw_add_skinny(run, form, a, b, false, c);
}
