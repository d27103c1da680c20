/* The driver runs starts, replicates, folds and sizes as tasks. A task's only effect is its output:
 * bytes without pointers, so that they can travel to another machine or into a checkpoint. Its
 * random stream is keyed by its path: the name and number of each task that it lies within. */
#pragma once

#include "core/run.h"

typedef struct mw_bytes {
    void *data;
    size_t size;
} mw_bytes;

/* Points `output` at memory that lives until the task returns, usually its own scratch. */
typedef mw_status (*mw_task_work)(mw_run *run, const void *problem, size_t number,
                                  mw_bytes *output);

typedef struct mw_tasks {
    const char *name; /* "starts", "bootstrap", "folds", "sizes": keys streams, shows in progress */
    size_t first, count; /* numbered first to first + count - 1 */
    mw_task_work work;
    const void *problem;
    bool needs_all; /* otherwise the time limit may drop any task but the first, and all after it */
    /* For tasks that share or fill the memory; loops within them still use all threads. */
    bool one_at_a_time;
} mw_tasks;

/* Called in order of number, with the run that started the tasks; `output` is freed afterwards.
 * Setting `*enough` drops the later tasks, which gives the same result for any number of threads.
 */
typedef mw_status (*mw_task_combine)(mw_run *run, void *state, size_t number, mw_bytes output,
                                     bool *enough);

mw_status mw_run_tasks(mw_run *run, const mw_tasks *tasks, mw_task_combine combine, void *state);

/* Runs the tasks and keeps the first `*n_done` outputs, all that there are, in the run's scratch.
 */
mw_status mw_collect_tasks(mw_run *run, const mw_tasks *tasks, mw_bytes **outputs, size_t *n_done);
