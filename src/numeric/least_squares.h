/* Least squares on a changing subset of terms, by orthogonal transformations. Matrices have a row
 * for each variable and a column for each case. */
#pragma once

#include "numeric/linalg.h"

/* Gives the same variables on no more cases than there are variables, with all their inner products
 * kept: the transposed R of a QR decomposition. */
mw_status mw_reduce_cases(mw_run *run, mw_matrix variables, mw_matrix *reduced);

/* Entering or removing a term takes time in proportion to the size of `variables`. */
typedef struct mw_least_squares {
    mw_matrix variables; /* the terms and then the response, rotated */
    int32_t *entered;    /* entered[k] is zero beyond case k */
    size_t n_entered;
} mw_least_squares;

/* Copies the variables, which are best reduced first. No term is entered. */
mw_status mw_begin_least_squares(mw_run *run, mw_matrix variables, mw_least_squares *fit);

/* The sum of squares of a variable that the entered terms leave unexplained. */
double mw_unexplained_ss(const mw_least_squares *fit, size_t variable);

static inline double mw_residual_ss(const mw_least_squares *fit)
{
    return mw_unexplained_ss(fit, fit->variables.n_rows - 1);
}

/* Some of the term must be unexplained. */
void mw_enter_term(mw_least_squares *fit, size_t term);
void mw_remove_term(mw_least_squares *fit, size_t term);

/* log det X'X of the entered terms. */
double mw_log_gram_determinant(const mw_least_squares *fit);

/* Gives each term a coefficient, and a row of `root`, where (X'X)^-1 = root root'. Both are zero
 * for a term that is not entered. */
mw_status mw_solve_least_squares(mw_run *run, const mw_least_squares *fit, double **coefficients,
                                 mw_matrix *root);

/* For each term, the residual sum of squares if it alone were entered or, if it is, removed. */
mw_status mw_neighbouring_ss(mw_run *run, const mw_least_squares *fit, double *residual_ss);
