/* One call of the driver, shared by its way of working alone and among machines. Private to the
 * core. */
#pragma once

#include "core/driver.h"
#include "core/pool.h"

/* Where a task's output waits for its turn. */
typedef struct mw_output_slot {
    mw_arena memory;
    mw_bytes output;
    atomic_bool is_ready;
} mw_output_slot;

typedef struct mw_round {
    const mw_run *parent;
    const mw_tasks *tasks;
    mw_task_combine combine;
    void *state;
    uint64_t number;       /* 0 within a parallel loop's block, where tasks are not kept */
    mw_random stream;      /* the parent's, as it was at the start */
    double progress_share; /* of each task */
    size_t n_combined;
} mw_round;

/* Consecutive tasks of a round, run on this machine's threads. */
typedef struct mw_batch {
    mw_loop loop;
    mw_round *round;
    size_t begin;
    mw_output_slot *slots;
} mw_batch;

/* Leaves the outputs that `loop.gather` has not taken in the slots, even when it fails. */
mw_status mw_run_batch(mw_run *run, mw_batch *batch, size_t count);
void mw_free_batch(mw_run *run, mw_batch *batch);

mw_status mw_share_round(mw_run *run, mw_round *round);
