#include "numeric/nonnegative.h"
#include "numeric/quadratic.h"
#include "numeric/sampling.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A x >= b. */
typedef struct polytope {
    mw_matrix a;
    const double *b;
} polytope;

static bool find_first_broken(void *constraints, const double *x, mw_inequality *broken)
{
    const polytope *region = constraints;
    for (size_t i = 0; i < region->a.n_rows; i++) {
        if (mw_dot(mw_row(region->a, i), x, region->a.n_columns) > region->b[i] - 1e-11)
            continue;
        broken->n_terms = region->a.n_columns;
        broken->bound = region->b[i];
        for (size_t t = 0; t < broken->n_terms; t++) {
            broken->index[t] = (int32_t)t;
            broken->coefficient[t] = mw_row(region->a, i)[t];
        }
        return true;
    }
    return false;
}

static mw_status solve(mw_run *run, mw_matrix hessian, const double *linear, polytope region,
                       double *x, bool *is_solved)
{
    assert_true(mw_whitening(hessian));
    return mw_minimise_quadratic(
        run, &(mw_quadratic_programme){hessian, linear, find_first_broken, &region}, x, is_solved);
}

static mw_status solve_known_programmes(mw_run *run, void *unused)
{
    (void)unused;
    double x[3];
    bool is_solved;
    mw_matrix identity;
    MW_TRY(mw_scratch_identity(run, 3, &identity));
    const polytope region = {mw_matrix_view((double[]){-4, -3, 0, 2, 1, 0, 0, -2, 1}, 3, 3),
                             (double[]){-8, 2, 0}};
    MW_TRY(solve(run, identity, (double[]){0, 5, 0}, region, x, &is_solved));
    assert_true(is_solved);
    assert_true(fabs(x[0] - 10. / 21) + fabs(x[1] - 22. / 21) + fabs(x[2] - 44. / 21) < 1e-12);

    MW_TRY(mw_scratch_identity(run, 2, &identity));
    const polytope nowhere = {mw_matrix_view((double[]){1, 1, -1, -1}, 2, 2), (double[]){1, 0}};
    MW_TRY(solve(run, identity, (double[]){0, 0}, nowhere, x, &is_solved));
    assert_false(is_solved);
    return MW_OK;
}

/* The positive orthant, with implied constraints first, which must be dropped again. */
static mw_status match_nonnegative_least_squares(mw_run *run, void *unused)
{
    (void)unused;
    for (size_t n = 1; n <= 40; n++) {
        mw_matrix data, hessian, expected, linear, x;
        polytope orthant;
        MW_TRY(mw_scratch_matrix(run, n + 3, n, &data));
        MW_TRY(mw_scratch_matrix(run, n, n, &hessian));
        MW_TRY(mw_scratch_matrix(run, 1, n, &expected));
        MW_TRY(mw_scratch_matrix(run, 1, n, &linear));
        MW_TRY(mw_scratch_matrix(run, 1, n, &x));
        MW_TRY(mw_scratch_matrix(run, 2 * n, n, &orthant.a));
        MW_NEW(run, orthant.b, 2 * n);
        mw_random_normals(&run->random, data.values, (n + 3) * n);
        mw_random_normals(&run->random, linear.values, n);
        mw_gram_of_columns(data, hessian);
        for (size_t i = 0; i < n; i++) {
            mw_row(orthant.a, i)[i] = mw_row(orthant.a, n + i)[i] = 1;
            mw_row(orthant.a, i)[(i + 1) % n] = 2;
        }
        bool is_solved;
        MW_TRY(mw_solve_nonnegative(run, hessian, linear, expected));
        MW_TRY(solve(run, hessian, linear.values, orthant, x.values, &is_solved));
        assert_true(is_solved);
        for (size_t i = 0; i < n; i++)
            assert_true(fabs(x.values[i] - expected.values[i]) < 1e-8);
    }
    return MW_OK;
}

static void finds_the_minimum(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, solve_known_programmes, NULL), MW_OK);
    assert_int_equal(mw_with_run(NULL, NULL, &error, match_nonnegative_least_squares, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_minimum)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
