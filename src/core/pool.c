#include "core/job.h"

#include <sched.h>
#include <signal.h>
#include <time.h>

/* Waking a sleeping thread takes about as long as this, and iterative methods start loops often. */
#define SPIN_SECONDS 100e-6

enum { NANOSECONDS = 1000000000, SLEEP_NANOSECONDS = NANOSECONDS / 20, STACK_BYTES = 8 << 20 };

struct mw_worker {
    pthread_t thread;
    struct mw_job *job;
    int number;
};

void mw_drop_steps(mw_loop *loop, size_t step)
{
    size_t n_wanted = loop->n_wanted;
    while (step < n_wanted && !atomic_compare_exchange_weak(&loop->n_wanted, &n_wanted, step))
        ;
}

bool mw_step_is_dropped(const mw_loop *loop, size_t step)
{
    for (; loop; step = loop->owner->step, loop = loop->owner->loop)
        if (step >= loop->n_wanted)
            return true;
    return false;
}

/* With the lock held. */
static void announce_change(mw_pool *pool)
{
    pool->n_changes++;
    pthread_cond_broadcast(&pool->changed);
}

/* With the lock held. Returns after a while in any case, so that the host gets its calls. */
static void await_change(mw_pool *pool, unsigned n_seen)
{
    pthread_mutex_unlock(&pool->lock);
    for (const double until = mw_now() + SPIN_SECONDS;
         pool->n_changes == n_seen && mw_now() < until;)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    if (pool->n_changes != n_seen)
        return;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + SLEEP_NANOSECONDS) / NANOSECONDS;
    until.tv_nsec = (until.tv_nsec + SLEEP_NANOSECONDS) % NANOSECONDS;
    pthread_cond_clockwait(&pool->changed, &pool->lock, CLOCK_MONOTONIC, &until);
}

static void record_failure(mw_loop *loop, size_t step, mw_status status, const mw_error *error)
{
    mw_pool *pool = &loop->owner->job->pool;
    pthread_mutex_lock(&pool->lock);
    if (step < loop->failed_step) {
        loop->failed_step = step;
        loop->failure = status;
        *loop->error = *error;
    }
    pthread_mutex_unlock(&pool->lock);
    mw_drop_steps(loop, step + 1);
}

/* False if no step was left to take. */
static bool take_step(mw_loop *loop, int worker)
{
    const size_t step = loop->next_step++;
    if (step >= loop->n_wanted)
        return false;
    const mw_run *owner = loop->owner;
    mw_error error;
    error.message[0] = '\0';
    mw_run run = {.common = owner->common,
                  .fitted = owner->fitted,
                  .kernels = owner->kernels,
                  .n_threads = owner->n_threads,
                  .worker = worker,
                  .error = &error,
                  .job = owner->job,
                  .loop = loop,
                  .step = step};
    mw_status status = mw_poll(&run);
    if (status == MW_OK)
        status = loop->step(&run, loop->argument, step);
    mw_rewind(&run, 0);
    if (status != MW_OK)
        record_failure(loop, step, status, &error);
    return true;
}

static bool lies_within(const mw_loop *inner, const mw_loop *outer)
{
    while (inner && inner != outer)
        inner = inner->owner->loop;
    return inner == outer;
}

/* With the lock held: works off the outermost open loop within `outer`, which may be NULL. A thread
 * that waits for a loop joins only those within it, since any other could keep it for long. */
static bool help(mw_pool *pool, const mw_loop *outer, int worker)
{
    mw_loop *loop = NULL;
    for (mw_loop *open = pool->open_loops; open; open = open->next_open)
        if (open->next_step < open->n_wanted && lies_within(open, outer))
            loop = open;
    if (!loop)
        return false;
    loop->n_helpers++;
    pthread_mutex_unlock(&pool->lock);
    while (take_step(loop, worker))
        if (loop->gather) {
            pthread_mutex_lock(&pool->lock);
            announce_change(pool);
            pthread_mutex_unlock(&pool->lock);
        }
    pthread_mutex_lock(&pool->lock);
    loop->n_helpers--;
    announce_change(pool);
    return true;
}

static void *serve(void *argument)
{
    const struct mw_worker *worker = argument;
    mw_pool *pool = &worker->job->pool;
    uselocale(worker->job->locale);
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing)
        if (!help(pool, NULL, worker->number))
            await_change(pool, pool->n_changes);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Threads that cannot be had are done without: the result is the same. */
static void start_workers(const mw_run *run)
{
    mw_pool *pool = &run->job->pool;
    pool->workers =
        mw_arena_allocate(&pool->memory, (size_t)run->n_threads * sizeof *pool->workers, true);
    if (!pool->workers)
        return;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* The host's signal handlers expect the host's threads. */
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    for (; pool->n_workers < run->n_threads - 1; pool->n_workers++) {
        struct mw_worker *worker = &pool->workers[pool->n_workers];
        *worker = (struct mw_worker){.job = run->job, .number = pool->n_workers + 1};
        if (pthread_create(&worker->thread, &attributes, serve, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
}

void mw_pool_open(mw_pool *pool)
{
    *pool = (mw_pool){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

void mw_pool_close(mw_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    announce_change(pool);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->n_workers; i++)
        pthread_join(pool->workers[i].thread, NULL);
    mw_arena_rewind(&pool->memory, 0);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
}

static void gather(mw_run *run, mw_loop *loop, mw_status *status)
{
    if (!loop->gather || *status != MW_OK)
        return;
    *status = loop->gather(run, loop->argument);
    if (*status != MW_OK)
        mw_drop_steps(loop, 0);
}

static void open_to_helpers(const mw_run *run, mw_loop *loop)
{
    mw_pool *pool = &run->job->pool;
    if (!pool->workers)
        start_workers(run);
    pthread_mutex_lock(&pool->lock);
    loop->next_open = pool->open_loops;
    pool->open_loops = loop;
    announce_change(pool);
    pthread_mutex_unlock(&pool->lock);
}

static void await_helpers(mw_run *run, mw_loop *loop, mw_status *gathered)
{
    mw_pool *pool = &run->job->pool;
    pthread_mutex_lock(&pool->lock);
    mw_loop **link = &pool->open_loops;
    while (*link != loop)
        link = &(*link)->next_open;
    *link = loop->next_open;
    while (loop->n_helpers > 0) {
        const unsigned n_seen = pool->n_changes;
        pthread_mutex_unlock(&pool->lock);
        gather(run, loop, gathered);
        mw_attend_to_host(run);
        pthread_mutex_lock(&pool->lock);
        if (pool->n_changes == n_seen && !help(pool, loop, run->worker))
            await_change(pool, n_seen);
    }
    pthread_mutex_unlock(&pool->lock);
}

mw_status mw_run_loop(mw_run *run, mw_loop *loop)
{
    mw_error error;
    loop->owner = run;
    loop->error = &error;
    loop->n_wanted = loop->failed_step = loop->n_steps;
    const bool is_shared = run->n_threads > 1 && loop->n_steps > 1 && !loop->one_at_a_time;

    mw_status gathered = MW_OK;
    if (is_shared)
        open_to_helpers(run, loop);
    while (take_step(loop, run->worker))
        gather(run, loop, &gathered);
    if (is_shared) {
        await_helpers(run, loop, &gathered);
        gather(run, loop, &gathered);
    }
    loop->error = NULL;
    if (gathered != MW_OK || loop->failed_step >= loop->n_wanted)
        return gathered;
    *run->error = error;
    return loop->failure;
}
