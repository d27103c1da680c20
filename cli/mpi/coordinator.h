/* Hands tasks to whichever rank is free, and passes all outputs on to all ranks in order. */
#pragma once

#include "manyway/tasks.h"

#include <stdatomic.h>

typedef struct coordinator {
    int n_ranks;
    const mw_task_store *store; /* may be NULL */
    atomic_bool has_failed;     /* and then the two below say how */
    mw_status status;
    mw_error error;
} coordinator;

/* A thread's work. It ends when every rank has finished, or one has failed. */
void *coordinate(void *self);
