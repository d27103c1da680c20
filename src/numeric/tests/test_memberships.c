#include "numeric/memberships.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The number of units leaves a part of a register over, and fills several products of totals. */
enum { N_CLASSES = 3, N_UNITS = 603 };

static mw_status draw(mw_run *run, double low, double high, mw_matrix *values, mw_matrix *copy)
{
    MW_TRY(mw_scratch_matrix(run, N_CLASSES, N_UNITS, values));
    for (size_t i = 0; i < (size_t)N_CLASSES * N_UNITS; i++)
        values->values[i] = low + (high - low) * pow(mw_random_uniform(&run->random), 4);
    return mw_scratch_copy(run, *values, copy);
}

static mw_status check_posteriors(mw_run *run, void *unused)
{
    (void)unused;
    mw_matrix joint, u;
    MW_TRY(draw(run, 5, -600, &joint, &u));
    joint.values[0] = u.values[0] = -INFINITY;
    double log_likelihood = MW_DISPATCH(run, mw_posterior_memberships)(u);
    for (size_t i = 0; i < N_UNITS; i++) {
        double density = 0;
        for (size_t k = 0; k < N_CLASSES; k++)
            density += exp(mw_row(joint, k)[i]);
        for (size_t k = 0; k < N_CLASSES; k++)
            assert_true(fabs(mw_row(u, k)[i] - exp(mw_row(joint, k)[i]) / density) < 1e-14);
        log_likelihood -= log(density);
    }
    assert_true(fabs(log_likelihood) < 1e-9);
    double impossible[] = {-INFINITY, -INFINITY};
    assert_false(
        isfinite(MW_DISPATCH(run, mw_posterior_memberships)(mw_matrix_view(impossible, 2, 1))));
    return MW_OK;
}

static mw_status check_fuzzy_memberships(mw_run *run, void *unused)
{
    (void)unused;
    const double m = 1.3;
    mw_matrix e, u;
    MW_TRY(draw(run, 1e-9, 100, &e, &u));
    double criterion = MW_DISPATCH(run, mw_fuzzy_memberships)(u, m, 1);
    for (size_t i = 0; i < N_UNITS; i++)
        for (size_t k = 0; k < N_CLASSES; k++) {
            double sum = 0;
            for (size_t other = 0; other < N_CLASSES; other++)
                sum += pow(mw_row(e, k)[i] / mw_row(e, other)[i], 1 / (m - 1));
            assert_true(fabs(mw_row(u, k)[i] - 1 / sum) < 1e-13);
            criterion -= pow(1 / sum, m) * mw_row(e, k)[i];
        }
    assert_true(fabs(criterion) < 1e-9);
    double exact[] = {0, 3, 0};
    assert_true(MW_DISPATCH(run, mw_fuzzy_memberships)(mw_matrix_view(exact, 3, 1), m, 2) == 0);
    assert_true(fabs(exact[0] - 0.25) < 1e-15 && exact[1] == 0 && exact[2] == exact[0]);
    return MW_OK;
}

static mw_status check_crisp_memberships(mw_run *run, void *unused)
{
    (void)unused;
    double costs[] = {1, 5, 2, 3, 4, 2};
    assert_true(MW_DISPATCH(run, mw_crisp_memberships)(mw_matrix_view(costs, 2, 3)) == 7);
    assert_memory_equal(costs, ((double[]){1, 0, 1, 0, 1, 0}), sizeof costs);
    return MW_OK;
}

static void each_rule_matches_its_formula(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, check_posteriors, NULL), MW_OK);
    assert_int_equal(mw_with_run(NULL, NULL, &error, check_fuzzy_memberships, NULL), MW_OK);
    assert_int_equal(mw_with_run(NULL, NULL, &error, check_crisp_memberships, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_rule_matches_its_formula)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
