/* Splitting Japanese into words. That needs a dictionary on disk, so the host supplies it. */
#pragma once

#include "manyway/host.h"

#include <stdint.h>

typedef enum mw_word_class {
    MW_WORD_UNTAGGED, /* in a sentence that is not Japanese */
    MW_WORD_GENERAL_NOUN,
    MW_WORD_PROPER_NOUN,
    MW_WORD_ORGANISATION,
    MW_WORD_VERBAL_NOUN, /* sahen: it forms a verb with suru */
    MW_WORD_OTHER_NOUN,
    MW_WORD_VERB,
    MW_WORD_AUXILIARY,
    MW_WORD_OTHER,
} mw_word_class;

typedef struct mw_token {
    uint32_t begin, end; /* bytes into the sentence */
    mw_word_class word_class;
} mw_token;

typedef struct mw_tokeniser {
    mw_status (*open)(void **dictionary, mw_error *error);
    /* Called on any thread. `tokens` has room for `length`. Fails only for want of memory. */
    bool (*split)(void *dictionary, const char *sentence, size_t length, mw_token *tokens,
                  size_t *n_tokens);
    void (*close)(void *dictionary);
} mw_tokeniser;

/* In libmanyway-io, for mw_host.tokeniser: MeCab with ipadic, which is loaded when it is opened. */
const mw_tokeniser *mw_mecab_tokeniser(void);
