#include "numeric/chains.h"
#include "numeric/sampling.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { N_CHAINS = 4, N_DRAWS = 5000, N_VALUES = N_CHAINS * N_DRAWS };

/* An AR(1) chain's effective size is its length times (1 - phi) / (1 + phi). */
static mw_status diagnose_autoregressions(mw_run *run, void *unused)
{
    (void)unused;
    double *values;
    MW_NEW(run, values, N_VALUES);
    const mw_chains interleaved = {values, N_CHAINS, N_DRAWS, 1, N_CHAINS};
    mw_random random = mw_random_from_seed(1);
    mw_convergence found;
    for (int i = 0; i < 3; i++) {
        const double phi = 0.4 * i;
        mw_random_normals(&random, values, N_VALUES);
        for (size_t d = N_CHAINS; d < N_VALUES; d++)
            values[d] += phi * values[d - N_CHAINS];
        MW_TRY(mw_diagnose_chains(run, interleaved, &found));
        assert_true(fabs(found.r_hat - 1.0) < 0.01);
        assert_true(fabs(found.effective_size / (N_VALUES * (1 - phi) / (1 + phi)) - 1.0) < 0.25);
    }
    return MW_OK;
}

static mw_status diagnose_short_chains(mw_run *run, void *unused)
{
    (void)unused;
    mw_convergence found;
    /* The halves have variance 1/2, and their means 2: R-hat squared is (1/4 + 2) / (1/2). */
    MW_TRY(mw_diagnose_chains(run, (mw_chains){(double[]){1, 2, 3, 4}, 1, 4, 4, 1}, &found));
    assert_true(fabs(found.r_hat - sqrt(4.5)) < 1e-12);

    const double still[] = {0.1, 0.1, 0.1, 0.1, 0.7, 0.7, 0.7, 0.7};
    MW_TRY(mw_diagnose_chains(run, (mw_chains){still, 1, 4, 4, 1}, &found));
    assert_true(found.r_hat == 1.0 && found.effective_size == 4.0);
    MW_TRY(mw_diagnose_chains(run, (mw_chains){still, 2, 4, 4, 1}, &found));
    assert_true(found.r_hat == MW_STUCK_R_HAT);
    MW_TRY(mw_diagnose_chains(run, (mw_chains){still, 2, 3, 4, 1}, &found));
    assert_true(isnan(found.r_hat));
    return MW_OK;
}

static void matches_theory(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, diagnose_autoregressions, NULL), MW_OK);
}

static void handles_short_and_stuck_chains(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, diagnose_short_chains, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(matches_theory),
                                       cmocka_unit_test(handles_short_and_stuck_chains)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
