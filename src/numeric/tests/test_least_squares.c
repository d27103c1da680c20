#include "numeric/least_squares.h"
#include "numeric/regression.h"
#include "numeric/sampling.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { N_TERMS = 6 };

static void assert_close(double a, double b)
{
    assert_true(fabs(a - b) <= 1e-9 * (1 + fabs(b)));
}

/* By the normal equations, with the terms outside `subset` set to zero. */
static mw_status plain_residual_ss(mw_run *run, mw_matrix variables, unsigned subset, double *ss)
{
    mw_matrix gram, slopes;
    MW_TRY(mw_scratch_matrix(run, N_TERMS + 1, N_TERMS + 1, &gram));
    mw_gram_of_rows(variables, gram);
    for (size_t j = 0; j < N_TERMS; j++)
        for (size_t k = 0; k <= N_TERMS && !(subset >> j & 1U); k++)
            mw_row(gram, j)[k] = mw_row(gram, k)[j] = j == k;
    const mw_matrix cross = mw_columns(mw_rows(gram, N_TERMS, N_TERMS + 1), 0, N_TERMS);
    MW_TRY(mw_scratch_copy(run, cross, &slopes));
    MW_TRY(mw_solve_gram(run, mw_columns(mw_rows(gram, 0, N_TERMS), 0, N_TERMS), slopes));
    *ss = mw_row(gram, N_TERMS)[N_TERMS] - mw_dot(slopes.values, cross.values, N_TERMS);
    return MW_OK;
}

static mw_status walk_among_subsets(mw_run *run, void *n_cases)
{
    mw_random random = mw_random_from_seed(1);
    mw_matrix variables, reduced;
    mw_least_squares fit;
    MW_TRY(mw_scratch_matrix(run, N_TERMS + 1, *(size_t *)n_cases, &variables));
    mw_random_normals(&random, variables.values, variables.n_rows * variables.n_columns);
    MW_TRY(mw_reduce_cases(run, variables, &reduced));
    MW_TRY(mw_begin_least_squares(run, reduced, &fit));
    unsigned subset = 0;
    for (int step = 0; step < 30; step++) {
        const size_t term = mw_random_below(&random, N_TERMS);
        double foreseen[N_TERMS], expected;
        MW_TRY(mw_neighbouring_ss(run, &fit, foreseen));
        (subset >> term & 1U ? mw_remove_term : mw_enter_term)(&fit, term);
        subset ^= 1U << term;
        MW_TRY(plain_residual_ss(run, variables, subset, &expected));
        assert_close(foreseen[term], expected);
        assert_close(mw_residual_ss(&fit), expected);
    }
    return MW_OK;
}

static void updates_equal_the_normal_equations(void **state)
{
    (void)state;
    mw_error error;
    size_t sizes[] = {7, 40, 2050};
    for (size_t i = 0; i < MW_COUNT(sizes); i++)
        assert_int_equal(mw_with_run(NULL, NULL, &error, walk_among_subsets, &sizes[i]), MW_OK);
}

/* The slope is 8 / 10, the residuals' sum of squares 3.6, and p is R's 2 * pt(-t, 3). */
static mw_status regress_on_a_repeated_term(mw_run *run, void *unused)
{
    (void)unused;
    const double values[] = {1, 1, 1, 1, 1, 1, 2, 3, 4, 5, 2, 4, 6, 8, 10, 1, 3, 2, 5, 4};
    mw_regression fit;
    MW_TRY(mw_regress(run, mw_matrix_view(values, 4, 5), &fit));
    assert_int_equal(fit.rank, 2);
    assert_close(fit.coefficients[0], 0.6);
    assert_close(fit.coefficients[1], 0.8);
    assert_close(fit.standard_errors[1], sqrt(0.12));
    assert_true(fabs(fit.p_values[1] - 0.104088) < 1e-6);
    assert_close(fit.residuals[3], 1.2);
    assert_true(fit.coefficients[2] == 0 && isnan(fit.p_values[2]));
    return MW_OK;
}

static void regression_equals_a_worked_example(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, regress_on_a_repeated_term, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(updates_equal_the_normal_equations),
                                       cmocka_unit_test(regression_equals_a_worked_example)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
