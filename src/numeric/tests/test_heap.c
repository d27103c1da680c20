#include "core/random.h"
#include "numeric/heap.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void test_it_gives_the_order_of_a_stable_sort(void **state)
{
    (void)state;
    enum { MOST = 70 };
    mw_random random = mw_random_from_seed(1);
    mw_keyed items[MOST], spare[MOST], room[MOST];
    for (size_t count = 1; count <= MOST; count++) {
        mw_heap heap = {0, room};
        for (size_t i = 0; i < count; i++)
            items[i] = (mw_keyed){(double)mw_random_below(&random, 9), i};
        for (size_t i = count; i-- > 0;) {
            mw_push(&heap, items[i]);
            mw_push(&heap, mw_pop(&heap));
        }
        mw_sort_keyed(items, count, spare);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(mw_pop(&heap).index, items[i].index);
            assert_true(mw_would_lead(&heap, items[i]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_it_gives_the_order_of_a_stable_sort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
