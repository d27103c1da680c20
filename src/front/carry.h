/* Data as a stream of bytes. One walk serves for hashing, sending and receiving them. */
#pragma once

#include "core/run.h"

typedef struct carrier {
    /* Takes `size` bytes or, if the carrier receives, fills them in. */
    void (*carry)(void *user, void *bytes, size_t size);
    void *user;
    bool receives;
} carrier;

/* Arrays and columns must be dense, as a reader makes them. Received data start zeroed, and end up
 * in the run's scratch; other data are left unchanged. */
mw_status carry_data(mw_run *run, const carrier *way, mw_data *data);

/* Mixes bytes into the uint64_t at `hash`. A carrier with it hashes data. */
void mix_into_hash(void *hash, void *bytes, size_t size);

/* `text` may be NULL. */
void mix_text_into_hash(uint64_t *hash, const char *text);
