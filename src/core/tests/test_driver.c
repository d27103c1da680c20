#include "core/parallel.h"
#include "core/starts.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static mw_status run_on(int n_threads, const mw_host *host, mw_error *error,
                        mw_status (*work)(mw_run *, void *), void *argument)
{
    return mw_with_run(&(mw_common_options){.seed = 7, .threads = {true, n_threads}}, host, error,
                       work, argument);
}

static mw_status add_draws(mw_run *run, void *parent, size_t begin, size_t end, double *sum)
{
    run->random = mw_random_branch(parent, "block", begin);
    for (size_t i = begin; i < end; i++)
        *sum += mw_random_uniform(&run->random);
    return MW_OK;
}

static mw_status sum_in_blocks(mw_run *run, const void *unused, size_t number, mw_bytes *output)
{
    (void)unused;
    double *sum;
    MW_NEW(run, sum, 1);
    *output = (mw_bytes){sum, sizeof *sum};
    return mw_parallel_sum(run, 1000 * (1 + number % 5), 100, add_draws, &run->random, 1, sum);
}

static mw_status add_until_large(mw_run *run, void *total, size_t number, mw_bytes output,
                                 bool *enough)
{
    (void)run, (void)number;
    *(double *)total += *(const double *)output.data;
    *enough = *(double *)total > 1e5;
    return MW_OK;
}

static mw_status sum_nested(mw_run *run, void *total)
{
    return mw_run_tasks(run, &(mw_tasks){"tasks", 0, 500, sum_in_blocks}, add_until_large, total);
}

static void nested_loops_give_the_same_bits_on_any_threads(void **state)
{
    (void)state;
    double alone = 0.0;
    assert_int_equal(run_on(1, NULL, NULL, sum_nested, &alone), MW_OK);
    assert_true(alone > 1e5 && alone < 1e5 + 2600);
    for (int round = 0; round < 20; round++) {
        double shared = 0.0;
        assert_int_equal(run_on(2 + round % 5, NULL, NULL, sum_nested, &shared), MW_OK);
        assert_true(shared == alone);
    }
}

static void fitting_works_after_a_fork(void **state)
{
    (void)state;
    double before = 0.0, after = 0.0;
    run_on(3, NULL, NULL, sum_nested, &before);
    const pid_t child = fork();
    if (child == 0)
        _exit(run_on(3, NULL, NULL, sum_nested, &after) != MW_OK || after != before);
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static mw_status fail_from_block_40(mw_run *run, void *unused, size_t begin, size_t end)
{
    (void)unused, (void)end;
    if (begin == 40)
        usleep(2000);
    return begin >= 40 ? mw_fail(run, MW_BAD_DATA, "block %zu", begin) : MW_OK;
}

static mw_status loop_that_fails(mw_run *run, void *unused)
{
    return mw_parallel_for(run, 100, 1, fail_from_block_40, unused);
}

static void the_first_failure_is_the_one_reported(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(run_on(4, NULL, &error, loop_that_fails, NULL), MW_BAD_DATA);
    assert_string_equal(error.message, "block 40");
}

/* Only an interrupt ends it; on the calling thread, it lasts until another thread has joined. */
static mw_status poll_for_ever(mw_run *run, void *has_helper, size_t begin, size_t end)
{
    (void)begin, (void)end;
    while (run->worker != 0 || !*(atomic_bool *)has_helper) {
        *(atomic_bool *)has_helper |= run->worker != 0;
        MW_TRY(mw_poll(run));
        usleep(100);
    }
    return MW_OK;
}

static mw_status wait_for_helper(mw_run *run, void *unused)
{
    (void)unused;
    atomic_bool has_helper = false;
    return mw_parallel_for(run, 2, 1, poll_for_ever, &has_helper);
}

static bool interrupt_third_call(void *n_calls)
{
    assert_int_equal(gettid(), getpid());
    return ++*(int *)n_calls == 3;
}

static void an_idle_calling_thread_still_passes_on_interrupts(void **state)
{
    (void)state;
    const mw_host host = {&(int){0}, .interrupted = interrupt_third_call};
    assert_int_equal(run_on(2, &host, NULL, wait_for_helper, NULL), MW_INTERRUPTED);
}

static mw_status listed_loss(mw_run *run, const void *losses, size_t start, void *model,
                             mw_iteration *outcome)
{
    *(size_t *)model = start;
    return mw_record_loss(run, outcome, ((const double *)losses)[start]);
}

static mw_status pick_starts(mw_run *run, void *n_expected)
{
    const double losses[] = {5, 3, 4, 3, 3.001, 1, 9};
    const mw_starts starts = {MW_COUNT(losses), sizeof(size_t), listed_loss, losses, 3, 0.01};
    mw_best_start best;
    MW_TRY(mw_best_of_starts(run, &starts, &best));
    assert_int_equal(best.n_done, *(size_t *)n_expected);
    assert_int_equal(best.start, best.n_done == 1 ? 0 : 1);
    assert_int_equal(*(size_t *)best.model, best.start);
    return MW_OK;
}

static void starts_stop_on_agreement_or_at_the_time_limit(void **state)
{
    (void)state;
    assert_int_equal(run_on(3, NULL, NULL, pick_starts, &(size_t){5}), MW_OK);
    const mw_common_options no_time = {.time_limit = {true, 1e-9}};
    assert_int_equal(mw_with_run(&no_time, NULL, NULL, pick_starts, &(size_t){1}), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_give_the_same_bits_on_any_threads),
        cmocka_unit_test(fitting_works_after_a_fork),
        cmocka_unit_test(the_first_failure_is_the_one_reported),
        cmocka_unit_test(an_idle_calling_thread_still_passes_on_interrupts),
        cmocka_unit_test(starts_stop_on_agreement_or_at_the_time_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
