/* --checkpoint: a log of finished tasks, from which a killed run resumes. */
#pragma once

#include "manyway/tasks.h"

/* What a run must share with the one whose checkpoint it takes up. */
typedef struct checkpoint_key {
    uint64_t arithmetic, options, data;
} checkpoint_key;

typedef struct checkpoint checkpoint;

/* Makes the folder and the log, if need be. `*opened` needs closing even on failure. */
mw_status open_checkpoint(const char *folder, const checkpoint_key *key, checkpoint **opened,
                          mw_error *error);

const mw_task_store *checkpoint_store(const checkpoint *log);

/* Once the result is safe: removes the log, and the folder if that leaves it empty. */
void remove_checkpoint(const checkpoint *log);

void close_checkpoint(checkpoint *log);
