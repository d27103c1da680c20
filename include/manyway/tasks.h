/* How a host lets a fit's tasks (starts, replicates, folds, sizes) outlive the process, or spread
 * over machines. A round is one set of tasks; its number is the same in every run of one job. */
#pragma once

#include "manyway/host.h"

#include <stdint.h>

typedef struct mw_task_output {
    size_t task;      /* from 0, within its round */
    mw_status status; /* unless it is MW_OK, the bytes are an mw_error */
    size_t size;
    const void *bytes;
} mw_task_output;

/* Each is called on any thread. */
typedef struct mw_task_store {
    void *user;
    mw_status (*keep)(void *user, uint64_t round, const mw_task_output *output, mw_error *error);
    /* The size of a task's kept output, or SIZE_MAX if there is none. */
    size_t (*find)(void *user, uint64_t round, size_t task);
    mw_status (*recall)(void *user, uint64_t round, size_t task, void *bytes, mw_error *error);
} mw_task_store;

/* Every machine runs the whole fit. In each outermost round, each trades again and again until it
 * has seen the outputs of all the tasks that it needs. */
typedef struct mw_trade {
    uint64_t round;
    size_t n_tasks;
    size_t n_seen;   /* outputs that this machine has received so far */
    size_t n_wanted; /* tasks that it would take on next */
    size_t n_given;
    const mw_task_output *given; /* of the tasks that it last took on */
} mw_trade;

/* Holds at least one output or one task. It is the host's, and lasts until the next trade. */
typedef struct mw_trade_reply {
    size_t n_outputs;
    const mw_task_output *outputs; /* of the tasks from `n_seen` on, in order */
    size_t begin, end;             /* the tasks to take on */
} mw_trade_reply;

/* Called on the calling thread. */
typedef struct mw_task_exchange {
    void *user;
    mw_status (*trade)(void *user, const mw_trade *trade, mw_trade_reply *reply, mw_error *error);
} mw_task_exchange;
