/* The threads of one call, and the loops that they share. Private to the core: methods use
 * parallel.h and driver.h. Threads start with the first loop that can use them and end with the
 * call, so none is left to be lost in a fork. */
#pragma once

#include "core/run.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct mw_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint n_changes; /* lets a thread wait without sleeping */
    struct mw_loop *open_loops;
    struct mw_worker *workers;
    int n_workers;
    mw_arena memory;
    bool closing;
} mw_pool;

/* Set the members down to `argument`, and zero the rest. */
typedef struct mw_loop {
    size_t n_steps;
    mw_status (*step)(mw_run *run, void *argument, size_t step);
    /* Optional. Called with the loop's own run, on its thread, some time after each step ends. */
    mw_status (*gather)(mw_run *run, void *argument);
    bool one_at_a_time;
    void *argument;

    const mw_run *owner;
    struct mw_loop *next_open;
    atomic_size_t next_step, n_wanted;
    int n_helpers;
    size_t failed_step;
    mw_status failure;
    mw_error *error;
} mw_loop;

void mw_pool_open(mw_pool *pool);
void mw_pool_close(mw_pool *pool);

/* Runs the steps. If some fail, it returns the error of the first that was still wanted. */
mw_status mw_run_loop(mw_run *run, mw_loop *loop);

/* Drops the steps from `step` on. Those under way learn of it through mw_poll. */
void mw_drop_steps(mw_loop *loop, size_t step);

/* Whether this step, or one that its loop lies within, has been dropped. `loop` may be NULL. */
bool mw_step_is_dropped(const mw_loop *loop, size_t step);
