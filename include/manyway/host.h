/* How the library talks to the program that it runs in: statuses, errors and callbacks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum mw_status {
    MW_OK,
    MW_BAD_DATA,
    MW_BAD_USAGE,
    MW_NO_MEMORY,
    MW_FILE_ERROR,
    MW_INTERRUPTED,
} mw_status;

enum { MW_MESSAGE_SIZE = 1024 };

typedef struct mw_error {
    char message[MW_MESSAGE_SIZE]; /* UTF-8: the place, the cause and the remedy */
} mw_error;

/* Any member may be NULL, and so may a pointer to the whole. */
typedef struct mw_host {
    void *user;
    /* These two are called some twenty times a second, on the calling thread only. */
    bool (*interrupted)(void *user);
    void (*progress)(void *user, const char *stage, double share_done);
    /* Lets the host ration memory. Called on any thread, before each allocation. */
    bool (*may_allocate)(void *user, size_t bytes);
    /* See manyway/tasks.h. */
    const struct mw_task_store *store;
    const struct mw_task_exchange *exchange;
    /* Splits Japanese text into words: see manyway/tokens.h. */
    const struct mw_tokeniser *tokeniser;
} mw_host;
