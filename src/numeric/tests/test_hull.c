#include "numeric/hull.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static mw_status select_from_known_curves(mw_run *run, void *unused)
{
    (void)unused;
    mw_hull hull;
    /* Model 1 lies above the hull, and model 5 is a worse one of model 3's complexity. */
    MW_TRY(mw_select_by_hull(run, (double[]){6, 3, 1, 4, 2, 4}, (double[]){16, 45, 100, 20, 60, 30},
                             6, &hull));
    assert_true(hull.has_elbow);
    assert_int_equal(hull.chosen, 3);
    assert_memory_equal(hull.on_hull, ((int32_t[]){1, 0, 1, 1, 1, 0}), 6 * sizeof(int32_t));
    assert_true(hull.scree_ratio[4] == 2.0 && hull.scree_ratio[3] == 10.0);
    assert_true(isnan(hull.scree_ratio[0]) && isnan(hull.scree_ratio[1]));

    const double sizes[] = {1, 2, 3, 4, 5};
    MW_TRY(mw_select_by_hull(run, sizes, (double[]){60, 2, 1, 0, 0}, 5, &hull));
    assert_int_equal(hull.chosen, 3);
    MW_TRY(mw_select_by_hull(run, sizes, (double[]){90, 40, 10, 10, 10}, 5, &hull));
    assert_int_equal(hull.chosen, 2);
    MW_TRY(mw_select_by_hull(run, sizes, (double[]){90, 40, 10, 9.9, 9.9}, 5, &hull));
    assert_int_equal(hull.chosen, 2);
    MW_TRY(mw_select_by_hull(run, sizes, (double[]){50, 40, 30, 20, 10}, 5, &hull));
    assert_false(hull.has_elbow);
    assert_int_equal(hull.chosen, 4);
    MW_TRY(mw_select_by_hull(run, sizes, (double[]){7}, 1, &hull));
    assert_int_equal(hull.chosen, 0);
    return MW_OK;
}

static void finds_the_elbow(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, select_from_known_curves, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_elbow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
