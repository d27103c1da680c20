#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "numeric/scoring.h"

enum { MOST_CASES = 40 };

static void errors_match_sums_by_hand(void **state)
{
    (void)state;
    const mw_predicted numbers = {2, (const double[]){1, 5}, (const double[]){2, -2}};
    assert_true(mw_root_mean_square_error(numbers) == 5);
    assert_true(mw_mean_absolute_error(numbers) == 4);
    const mw_predicted classes = {2, (const double[]){0.5, 0.875}, (const double[]){1, 0}};
    assert_true(fabs(mw_log_loss(classes) - log(4)) < 1e-15);
    assert_true(isfinite(mw_log_loss((mw_predicted){1, &(double){0}, &(double){1}})));
}

static double area_by_all_pairs(mw_predicted cases)
{
    double in_order = 0, pairs = 0;
    for (size_t i = 0; i < cases.count; i++)
        for (size_t j = 0; j < cases.count; j++)
            if (cases.actual[i] > cases.actual[j]) {
                const double gap = cases.predicted[i] - cases.predicted[j];
                in_order += gap == 0 ? 0.5 : gap > 0;
                pairs++;
            }
    return pairs > 0 ? in_order / pairs : NAN;
}

static mw_status check_areas(mw_run *run, void *unused)
{
    (void)unused;
    for (size_t trial = 0; trial < 400; trial++) {
        double predicted[MOST_CASES], actual[MOST_CASES], area;
        const mw_predicted cases = {1 + trial % MOST_CASES, predicted, actual};
        for (size_t i = 0; i < cases.count; i++) {
            actual[i] = (double)mw_random_below(&run->random, 2);
            predicted[i] = actual[i] + (double)mw_random_below(&run->random, 6);
        }
        MW_TRY(mw_area_under_roc(run, cases, &area));
        const double expected = area_by_all_pairs(cases);
        assert_true(area == expected || (isnan(area) && isnan(expected)));
    }
    return MW_OK;
}

static mw_status check_bins(mw_run *run, void *unused)
{
    (void)unused;
    const mw_predicted cases = {5, (const double[]){9, 1, 5, 3, 7},
                                (const double[]){1, 0, 1, 1, 1}};
    double predicted[2], actual[2];
    MW_TRY(mw_calibration_bins(run, cases, 2, predicted, actual));
    assert_true(predicted[0] == 2 && predicted[1] == 7 && actual[0] == 0.5 && actual[1] == 1);
    return MW_OK;
}

static void area_is_the_share_of_pairs_in_order(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(NULL, NULL, &(mw_error){0}, check_areas, NULL), MW_OK);
}

static void bins_follow_the_predictions(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(NULL, NULL, &(mw_error){0}, check_bins, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_match_sums_by_hand),
        cmocka_unit_test(area_is_the_share_of_pairs_in_order),
        cmocka_unit_test(bins_follow_the_predictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
