/* A failed allocation or an interrupt gives its error. The sanitised run shows that nothing leaks.
 */
#include "checks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Spread evenly over a call's allocations; MANYWAY_FAILURES in the environment asks for more. */
enum { N_FAILURES = 12 };

typedef struct ration {
    atomic_size_t n_made;
    size_t refused;
} ration;

static bool refuse_one(void *user, size_t bytes)
{
    (void)bytes;
    ration *allocations = user;
    return allocations->n_made++ != allocations->refused;
}

static mw_status call(const analysis *job, bool predicts, const mw_host *host, mw_error *error)
{
    mw_result *result;
    const mw_status status =
        predicts ? mw_predict(job->result, job->data, NULL, host, &result, error)
                 : mw_fit(job->method, job->data, job->options, host, &result, error);
    assert_true((status == MW_OK) == (result != NULL));
    mw_result_free(result);
    return status;
}

static void fail_allocations(const analysis *job, bool predicts)
{
    ration all = {.refused = SIZE_MAX};
    mw_error error;
    if (call(job, predicts, &(mw_host){&all, .may_allocate = refuse_one}, &error) != MW_OK)
        return;
    const char *asked = getenv("MANYWAY_FAILURES");
    const size_t n_made = all.n_made;
    const size_t n_failures = MW_MIN(n_made, asked ? strtoul(asked, NULL, 10) : N_FAILURES);
    for (size_t i = 0; i < n_failures; i++) {
        ration one = {.refused = (2 * i + 1) * n_made / (2 * n_failures)};
        const mw_status status =
            call(job, predicts, &(mw_host){&one, .may_allocate = refuse_one}, &error);
        /* Predicting uses all cores, where the refusal may fall to a task that is dropped anyway.
         */
        if (status == MW_OK && predicts)
            continue;
        if (status != MW_NO_MEMORY || !strstr(error.message, "memory"))
            fail_msg("refusing allocation %zu of %zu gave status %d: %s", one.refused, n_made,
                     status, error.message);
    }
}

static bool interrupt(void *user)
{
    (void)user;
    return true;
}

static void check(mw_run *run, analysis *job)
{
    (void)run;
    fail_allocations(job, false);
    fail_allocations(job, true);
    mw_error error;
    assert_int_equal(call(job, false, &(mw_host){.interrupted = interrupt}, &error),
                     MW_INTERRUPTED);
}

int main(void)
{
    return run_on_every_line("failures", check);
}
