/* Where sentences end, in Japanese and in languages that are written with spaces. */
#pragma once

#include "core/run.h"
#include "manyway/tokens.h"

enum { MW_LONGEST_SENTENCE = 4096 }; /* bytes; a longer one is cut into pieces */

typedef struct mw_sentence {
    const char *text;
    size_t length;
    bool is_complete; /* it ends with a full stop, or a question or exclamation mark */
} mw_sentence;

/* Moves `*rest`, which is UTF-8, past its next sentence; false if there is none. An empty line ends
 * a sentence too, but a single line break does not. */
bool mw_next_sentence(const char **rest, mw_sentence *sentence);

/* What the host splits sentences into words with, or NULL. */
const mw_tokeniser *mw_host_tokeniser(const mw_run *run);
