#include "core/job.h"
#include "core/machine.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <utf8proc.h>

#define REPORT_INTERVAL 0.05
#define PROGRESS_UNIT 0x1p-50

/* Smaller requests are not worth the system call that asks how much memory there is. */
enum { LARGE_REQUEST = 16 << 20 };

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double mw_now(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

mw_status mw_with_run(const mw_common_options *common, const mw_host *host, mw_error *error,
                      mw_status (*work)(mw_run *run, void *argument), void *argument)
{
    const mw_common_options defaults = {.seed = 1};
    if (!common)
        common = &defaults;
    mw_error unread;
    struct mw_job job = {
        .host = host ? *host : (mw_host){0},
        .locale = newlocale(LC_ALL_MASK, "C", (locale_t)0),
        .deadline = common->time_limit.given ? mw_now() + common->time_limit.value : INFINITY,
        .stage = "working",
    };
    mw_run run = {
        .random = mw_random_from_seed((uint64_t)common->seed),
        .common = common,
        .kernels = mw_detect_kernels(),
        .n_threads = MW_MAX(1, common->threads.given ? common->threads.value : mw_count_cores()),
        .error = error ? error : &unread,
        .job = &job,
        .progress_share = 1.0,
        .path = 1,
        .is_outermost = true,
    };
    run.error->message[0] = '\0';
    if (!job.locale)
        return mw_fail(&run, MW_NO_MEMORY, "out of memory");

    const locale_t callers_locale = uselocale(job.locale);
    mw_pool_open(&job.pool);
    const mw_status status = work(&run, argument);
    mw_pool_close(&job.pool);
    mw_result_free((mw_result *)run.draft);
    mw_rewind(&run, 0);
    uselocale(callers_locale);
    freelocale(job.locale);
    return status;
}

/* Cutting a message, or a label within it, can split a character. */
static void mend_utf8(char *text)
{
    for (utf8proc_ssize_t n_left = (utf8proc_ssize_t)strlen(text), step; n_left > 0;
         text += step, n_left -= step) {
        utf8proc_int32_t character;
        step = utf8proc_iterate((const utf8proc_uint8_t *)text, n_left, &character);
        if (step < 0) {
            *text = '?';
            step = 1;
        }
    }
}

void mw_set_message(mw_run *run, const char *format, ...)
{
    /* Through a copy, so that a message may quote the one before it. */
    mw_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    mend_utf8(error.message);
    *run->error = error;
}

static bool may_allocate(const mw_run *run, const mw_arena *arena, size_t bytes)
{
    /* The system would promise more than it has, and kill the process on its use. */
    if (bytes >= LARGE_REQUEST &&
        (double)arena->bytes + (double)bytes > (double)mw_physical_memory())
        return false;
    const mw_host *host = &run->job->host;
    return !host->may_allocate || host->may_allocate(host->user, bytes);
}

static void *fail_to_allocate(mw_run *run, const mw_arena *arena, size_t count, size_t size)
{
    const double megabytes = ((double)arena->bytes + (double)count * (double)size) / 1e6;
    const bool in_gigabytes = megabytes >= 1000.0;
    mw_set_message(run,
                   "out of memory: this job needs at least %.1f %s. Use fewer rows, columns or "
                   "threads, a smaller model, or a machine with more memory",
                   in_gigabytes ? megabytes / 1000.0 : fmax(megabytes, 0.1),
                   in_gigabytes ? "GB" : "MB");
    return NULL;
}

void *mw_allocate(mw_run *run, mw_arena *arena, size_t count, size_t size, bool zeroed)
{
    const size_t bytes = mw_times(count, size);
    void *memory = may_allocate(run, arena, bytes) ? mw_arena_allocate(arena, bytes, zeroed) : NULL;
    return memory ? memory : fail_to_allocate(run, arena, count, size);
}

void *mw_reallocate(mw_run *run, mw_arena *arena, void *memory, size_t count, size_t size)
{
    const size_t bytes = mw_times(count, size);
    void *resized = may_allocate(run, arena, bytes) ? mw_arena_resize(arena, memory, bytes) : NULL;
    return resized ? resized : fail_to_allocate(run, arena, count, size);
}

void mw_attend_to_host(mw_run *run)
{
    struct mw_job *job = run->job;
    if (run->worker != 0 || (!job->host.interrupted && !job->host.progress))
        return;
    const double now = seconds_on(CLOCK_MONOTONIC_COARSE);
    if (now < job->next_report || job->interrupted)
        return;
    job->next_report = now + REPORT_INTERVAL;
    if (job->host.interrupted && job->host.interrupted(job->host.user))
        job->interrupted = true;
    else if (job->host.progress)
        job->host.progress(job->host.user, job->stage,
                           fmin(1.0, (double)job->progress * PROGRESS_UNIT));
}

mw_status mw_poll(mw_run *run)
{
    mw_attend_to_host(run);
    if (run->job->interrupted || mw_step_is_dropped(run->loop, run->step))
        return mw_fail(run, MW_INTERRUPTED, "interrupted");
    return MW_OK;
}

bool mw_out_of_time(mw_run *run)
{
    if (isinf(run->job->deadline) || mw_now() < run->job->deadline)
        return false;
    run->job->cut_short = true;
    return true;
}

void mw_begin_stage(mw_run *run, const char *name)
{
    if (run->loop)
        return;
    run->job->stage = name;
    run->job->progress = 0;
    run->progress_made = 0.0;
}

void mw_report_progress(mw_run *run, double share_done)
{
    const double gain = fmin(share_done, 1.0) - run->progress_made;
    if (gain <= 0.0 || run->progress_share == 0.0)
        return;
    run->progress_made += gain;
    run->job->progress += (int_fast64_t)(gain * run->progress_share / PROGRESS_UNIT);
}
