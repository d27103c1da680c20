#include "numeric/assignment.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST = 6 };

/* The least cost of making `n_left` more pairs from row `row` on. */
static double brute_force(mw_matrix cost, size_t row, unsigned taken, size_t n_left)
{
    if (n_left == 0)
        return 0.0;
    if (row == cost.n_rows)
        return INFINITY;
    double least = brute_force(cost, row + 1, taken, n_left);
    for (size_t column = 0; column < cost.n_columns; column++)
        if (!(taken >> column & 1U))
            least = fmin(least, mw_row(cost, row)[column] +
                                    brute_force(cost, row + 1, taken | 1U << column, n_left - 1));
    return least;
}

static mw_status match_random_costs(mw_run *run, void *unused)
{
    (void)unused;
    mw_random random = mw_random_from_seed(1);
    for (int trial = 0; trial < 400; trial++) {
        double values[MOST * MOST];
        for (size_t i = 0; i < MW_COUNT(values); i++)
            values[i] = (double)mw_random_below(&random, trial % 2 ? 4 : 1000) - 2.0;
        const size_t n_rows = 1 + mw_random_below(&random, MOST);
        const mw_matrix cost = {n_rows, 1 + mw_random_below(&random, MOST), MOST, values};
        int32_t column[MOST];
        MW_TRY(mw_best_assignment(run, cost, column));

        double total = 0.0;
        unsigned taken = 0;
        for (size_t row = 0; row < n_rows; row++) {
            if (column[row] == MW_MISSING_CODE)
                continue;
            assert_false(taken >> column[row] & 1U);
            taken |= 1U << column[row];
            total += mw_row(cost, row)[column[row]];
        }
        const size_t n_pairs = MW_MIN(n_rows, cost.n_columns);
        assert_int_equal(__builtin_popcount(taken), n_pairs);
        assert_true(total == brute_force(cost, 0, 0, n_pairs));
    }
    return MW_OK;
}

static void equals_brute_force(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, match_random_costs, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(equals_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
