/* Ordinary least squares with standard errors. */
#pragma once

#include "numeric/linalg.h"

typedef struct mw_regression {
    /* For each term. One that the terms before it determine is left out: its coefficient is 0, and
     * the other two are NaN, as they are without a residual degree of freedom. */
    double *coefficients, *standard_errors, *p_values;
    double *residuals;
    size_t rank;
    double residual_ss;
} mw_regression;

/* `variables` has a row for each term, the intercept included, then one for the response; and a
 * column for each case. */
mw_status mw_regress(mw_run *run, mw_matrix variables, mw_regression *regression);

/* The two-sided p-value of a t statistic; NaN for NaN. */
double mw_t_test(double t, double degrees_of_freedom);
