#include "numeric/regression.h"

#include "numeric/least_squares.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

/* A term with less of its sum of squares unexplained is taken to be determined, as in R's lm. */
static const double LEAST_OWN_SHARE = 1e-14;

double mw_t_test(double t, double degrees_of_freedom)
{
    if (isnan(t))
        return NAN;
    return isinf(t) ? 0 : 2 * gsl_cdf_tdist_Q(fabs(t), degrees_of_freedom);
}

mw_status mw_regress(mw_run *run, mw_matrix variables, mw_regression *regression)
{
    const size_t n_terms = variables.n_rows - 1, n_cases = variables.n_columns;
    mw_matrix reduced, root;
    mw_least_squares fit;
    MW_TRY(mw_reduce_cases(run, variables, &reduced));
    MW_TRY(mw_begin_least_squares(run, reduced, &fit));
    for (size_t j = 0; j < n_terms; j++) {
        const double total_ss = mw_dot(mw_row(reduced, j), mw_row(reduced, j), reduced.n_columns);
        if (mw_unexplained_ss(&fit, j) > LEAST_OWN_SHARE * total_ss)
            mw_enter_term(&fit, j);
    }
    *regression = (mw_regression){.rank = fit.n_entered, .residual_ss = mw_residual_ss(&fit)};
    MW_TRY(mw_solve_least_squares(run, &fit, &regression->coefficients, &root));
    MW_NEW_UNSET(run, regression->standard_errors, n_terms);
    MW_NEW_UNSET(run, regression->p_values, n_terms);
    MW_NEW_UNSET(run, regression->residuals, n_cases);
    memcpy(regression->residuals, mw_row(variables, n_terms), n_cases * sizeof(double));
    const double df = (double)(n_cases - fit.n_entered);
    for (size_t j = 0; j < n_terms; j++) {
        const double coefficient = regression->coefficients[j];
        const double factor = mw_dot(mw_row(root, j), mw_row(root, j), root.n_columns);
        const double error =
            factor > 0 && df > 0 ? sqrt(factor * regression->residual_ss / df) : NAN;
        regression->standard_errors[j] = error;
        regression->p_values[j] = mw_t_test(coefficient / error, df);
        mw_add_multiple(-coefficient, mw_row(variables, j), regression->residuals, n_cases);
    }
    return MW_OK;
}
