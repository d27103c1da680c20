#include "core/run.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { N_BLOCKS = 40 };

static void blocks_keep_their_bytes_through_any_order_of_calls(void **state)
{
    (void)state;
    mw_random random = mw_random_from_seed(1);
    mw_arena arena = {0};
    unsigned char *blocks[N_BLOCKS] = {0};
    size_t sizes[N_BLOCKS] = {0}, total = 0;
    for (int round = 0; round < 3000; round++) {
        const size_t i = mw_random_below(&random, N_BLOCKS), size = mw_random_below(&random, 700);
        total -= sizes[i];
        if (round % 7 == 0) {
            mw_arena_release(&arena, blocks[i]);
            blocks[i] = NULL;
            sizes[i] = 0;
        }
        blocks[i] = mw_arena_resize(&arena, blocks[i], size);
        assert_int_equal((uintptr_t)blocks[i] % MW_ALIGNMENT, 0);
        for (size_t at = 0; at < MW_MIN(size, sizes[i]); at++)
            assert_true(blocks[i][at] == i);
        memset(blocks[i], (int)i, sizes[i] = size);
        assert_int_equal(arena.bytes, total += size);
    }
    const size_t mark = arena.n_made;
    mw_arena_allocate(&arena, 100, true);
    mw_arena_rewind(&arena, mark);
    assert_int_equal(arena.bytes, total);
    mw_arena_rewind(&arena, 0);
    assert_null(arena.newest);
}

static mw_status ask_for_a_petabyte(mw_run *run, void *unused)
{
    (void)unused;
    double *values;
    MW_NEW(run, values, (size_t)125e12);
    return values[0] == 0.0 ? MW_OK : MW_BAD_DATA;
}

static void too_large_a_request_says_how_much_was_needed(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, ask_for_a_petabyte, NULL), MW_NO_MEMORY);
    assert_non_null(strstr(error.message, "1000000.0 GB"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_bytes_through_any_order_of_calls),
        cmocka_unit_test(too_large_a_request_says_how_much_was_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
