#include "numeric/accelerate.h"
#include "numeric/minimise.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Plain steps would need 14,000 rounds to come within 1e-6 of (1, 1). */
static mw_status creep(mw_run *run, void *unused, double *x, double *loss)
{
    (void)run, (void)unused;
    x[0] = 1 + 0.999 * (x[0] - 1);
    x[1] = 1 + 0.5 * (x[1] - 1);
    *loss = 1e-6 + 0.001 * pow(x[0] - 1, 2) + 0.5 * pow(x[1] - 1, 2);
    return MW_OK;
}

static mw_status rosenbrock(mw_run *run, void *unused, const double *x, double *loss,
                            double *gradient)
{
    (void)run, (void)unused;
    const double height = x[1] - x[0] * x[0];
    *loss = 1 + 100 * height * height + pow(1 - x[0], 2);
    gradient[0] = -400 * height * x[0] - 2 * (1 - x[0]);
    gradient[1] = 200 * height;
    return MW_OK;
}

static mw_status descend(mw_run *run, void *unused)
{
    (void)unused;
    double x[] = {0, 0};
    mw_iteration iteration = {.limit = 40, .tolerance = 1e-12};
    MW_TRY(mw_accelerate(run, &(mw_descent){.n_parameters = 2, .step = creep}, x, &iteration));
    assert_true(iteration.converged && fabs(x[0] - 1) < 1e-6 && fabs(x[1] - 1) < 1e-6);

    mw_smooth_problem valley = {.n_parameters = 2, .evaluate = rosenbrock};
    x[0] = -1.2;
    iteration = (mw_iteration){.limit = 5, .tolerance = 1e-14};
    MW_TRY(mw_minimise(run, &valley, x, &iteration));
    assert_false(iteration.converged);
    iteration = (mw_iteration){.limit = 200, .tolerance = 1e-14};
    MW_TRY(mw_minimise(run, &valley, x, &iteration));
    assert_true(iteration.converged && fabs(x[0] - 1) < 1e-5 && fabs(x[1] - 1) < 1e-5);

    valley.lower_bounds = (double[]){2, -INFINITY};
    x[0] = 3;
    iteration = (mw_iteration){.limit = 200, .tolerance = 1e-14};
    MW_TRY(mw_minimise(run, &valley, x, &iteration));
    assert_true(x[0] == 2 && fabs(x[1] - 4) < 1e-5 && fabs(iteration.loss - 2) < 1e-9);
    return MW_OK;
}

static void reaches_known_minima(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, descend, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reaches_known_minima)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
