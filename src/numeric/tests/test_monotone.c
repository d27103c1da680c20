#include "numeric/monotone.h"
#include "numeric/order.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const size_t counts[] = {1, 2, 17, 25, 300, 40000};

/* The optimum is the one rising sequence whose residuals sum to 0 or more up to any place, and to 0
 * where it steps. */
static void assert_optimal(const double *values, const double *weights, size_t count,
                           const double *fitted)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (weights ? weights[i] : 1) * (values[i] - fitted[i]);
        assert_true(sum > -1e-8);
        assert_true(i + 1 == count || fitted[i + 1] >= fitted[i] - 1e-14);
        if (i + 1 == count || fitted[i + 1] > fitted[i])
            assert_true(sum < 1e-8);
    }
}

static mw_status fit_noisy_slopes(mw_run *run, void *unused)
{
    (void)unused;
    mw_random random = mw_random_from_seed(1);
    for (size_t trial = 0; trial < 5 * MW_COUNT(counts); trial++) {
        const size_t count = counts[trial % MW_COUNT(counts)];
        const double slopes[] = {-1, 0, 1, 30, 1e5}, slope = slopes[trial % 5];
        double *values, *weights, *fitted;
        MW_NEW(run, values, count);
        MW_NEW(run, weights, count);
        MW_NEW(run, fitted, count);
        for (size_t i = 0; i < count; i++) {
            values[i] = (slope * (double)i / (double)count + mw_random_uniform(&random)) /
                        (1 + fabs(slope));
            weights[i] = mw_random_uniform(&random);
        }
        mw_monotone_room *room;
        MW_TRY(mw_allocate_monotone(run, count, &room));
        MW_TRY(mw_fit_monotone(run, values, NULL, count, room, fitted));
        assert_optimal(values, NULL, count, fitted);
        MW_TRY(mw_fit_monotone(run, values, weights, count, room, fitted));
        assert_optimal(values, weights, count, fitted);
    }
    return MW_OK;
}

static mw_status sort_awkward_keys(mw_run *run, void *unused)
{
    (void)unused;
    mw_random random = mw_random_from_seed(2);
    for (size_t trial = 0; trial < 2 * MW_COUNT(counts); trial++) {
        const size_t count = counts[trial / 2];
        mw_keyed *items, *spare;
        double *keys;
        MW_NEW(run, items, count);
        MW_NEW(run, spare, count);
        MW_NEW(run, keys, count);
        for (size_t i = 0; i < count; i++) {
            const double x = mw_random_uniform(&random) - 0.5;
            keys[i] = trial % 2 ? round(6 * x) : ldexp(x, (int)mw_random_below(&random, 600) - 300);
            items[i] = (mw_keyed){keys[i], i};
        }
        mw_sort_keyed(items, count, spare);
        for (size_t i = 0; i < count; i++) {
            assert_true(items[i].key == keys[items[i].index]);
            assert_true(i == 0 || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].index < items[i].index));
        }
    }
    return MW_OK;
}

static mw_status sort_many_ties(mw_run *run, void *argument)
{
    (void)argument;
    const size_t count = 300001;
    mw_keyed *serial, *parallel, *spare;
    MW_NEW(run, serial, count);
    MW_NEW(run, parallel, count);
    MW_NEW(run, spare, count);
    for (size_t i = 0; i < count; i++)
        serial[i] = parallel[i] = (mw_keyed){i % 3 ? (double)(i * 7919 % 1009) - 500 : 0, i};
    mw_sort_keyed(serial, count, spare);
    MW_TRY(mw_sort_keyed_in_parallel(run, parallel, count, spare));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(parallel[i].index, serial[i].index);
    return MW_OK;
}

static void the_fit_meets_the_conditions_of_the_optimum(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &error, fit_noisy_slopes, NULL), MW_OK);
}

static void sorting_is_stable(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &error, sort_awkward_keys, NULL), MW_OK);
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &error, sort_many_ties, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fit_meets_the_conditions_of_the_optimum),
        cmocka_unit_test(sorting_is_stable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
