/* Numbers distinct texts in order of first appearance. */
#pragma once

#include "core/run.h"

/* Zeroed, it is empty. It lives in the scratch of the one run that adds to it. */
typedef struct mw_dictionary {
    size_t count;
    const char **text;
    struct mw_dictionary_slot *slots;
    size_t n_slots;
    char *spare; /* room for the next texts */
    size_t n_spare;
} mw_dictionary;

/* Gives the code of `length` bytes of `text`, which are copied if they are new. */
mw_status mw_dictionary_add(mw_run *run, mw_dictionary *dictionary, const char *text, size_t length,
                            int32_t *code);

/* A look-up in a large dictionary waits for memory. Queued, many wait at once. Zeroed, it is empty.
 */
enum { MW_QUEUED_TEXTS = 32, MW_QUEUED_LENGTH = 47 };
typedef struct mw_text_queue {
    size_t count;
    struct mw_queued_text {
        mw_dictionary *dictionary;
        int32_t *code;
        unsigned char length;
        char text[MW_QUEUED_LENGTH];
    } waiting[MW_QUEUED_TEXTS];
} mw_text_queue;

/* As mw_dictionary_add, but `*code` may be set as late as the queue is flushed. */
mw_status mw_queue_text(mw_run *run, mw_text_queue *queue, mw_dictionary *dictionary,
                        const char *text, size_t length, int32_t *code);
mw_status mw_flush_texts(mw_run *run, mw_text_queue *queue);

/* The code, or MW_MISSING_CODE. */
int32_t mw_dictionary_find(const mw_dictionary *dictionary, const char *text, size_t length);

static inline mw_labels mw_dictionary_labels(const mw_dictionary *dictionary)
{
    return (mw_labels){dictionary->count, dictionary->text};
}

/* For each of `labels`, where it first stands in `known`, or MW_MISSING_CODE. */
mw_status mw_match_labels(mw_run *run, mw_labels labels, mw_labels known, int32_t **positions);
