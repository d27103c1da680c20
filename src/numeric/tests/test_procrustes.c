#include "numeric/procrustes.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { N = 7 };

static mw_status random_points(mw_run *run, mw_random *random, size_t n_columns, mw_matrix *points)
{
    MW_TRY(mw_scratch_matrix(run, N, n_columns, points));
    for (size_t i = 0; i < N * n_columns; i++)
        points->values[i] = mw_random_uniform(random);
    return MW_OK;
}

static mw_status recover_planted_moves(mw_run *run, void *unused)
{
    (void)unused;
    mw_random random = mw_random_from_seed(1);
    for (size_t trial = 0; trial < 24; trial++) {
        const size_t from = 1 + trial % 3, to = from + trial % 2;
        mw_matrix source, target, turn, moved;
        MW_TRY(random_points(run, &random, from, &source));
        MW_TRY(random_points(run, &random, to, &turn));
        MW_TRY(mw_scratch_matrix(run, N, to, &target));
        MW_TRY(mw_scratch_matrix(run, N, to, &moved));
        turn = mw_rows(turn, 0, from);
        MW_TRY(mw_nearest_orthonormal(run, turn));
        for (size_t i = 0; i < N * to; i++)
            target.values[i] = (double)(i % to) + 3;
        mw_multiply_add(MW_A_B, 2.5, source, turn, 1, target);

        mw_procrustes match;
        MW_TRY(mw_fit_procrustes(run, source, target, true, &match));
        mw_apply_procrustes(&match, source, moved);
        assert_true(fabs(match.scale - 2.5) < 1e-12 && match.residual_ss < 1e-24);
        for (size_t i = 0; i < N * to; i++)
            assert_true(fabs(moved.values[i] - target.values[i]) < 1e-12);

        MW_TRY(mw_fit_procrustes(run, source, target, false, &match));
        assert_true(match.scale == 1);
        assert_true(fabs(match.residual_ss - 0.36 * match.target_ss) < 1e-12);
    }
    return MW_OK;
}

static void planted_moves_are_recovered(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &error, recover_planted_moves, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(planted_moves_are_recovered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
