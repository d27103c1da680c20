/* The terms of one sentence. */
#pragma once

#include "methods/prediction/documents/features.h"
#include "methods/prediction/documents/letters.h"

/* The words that the dictionary found, for further passes over the same sentences. An empty token
 * ends each sentence. */
typedef struct mw_word_tape {
    size_t at, length, room;
    mw_token *words;
} mw_word_tape;

/* It serves one run, whose scratch it uses. */
typedef struct mw_term_finder {
    mw_run *run;
    const mw_features *features;
    const mw_dictionary *vocabulary; /* other terms are passed over, */
    mw_dictionary *growing;          /* unless this is the vocabulary too */
    mw_word_tape *tape;              /* optional */

    size_t n_found, room;
    int32_t *found; /* a code for each occurrence, to which sentences add */

    mw_normalised *sentence;
    size_t n_words;
    mw_token *words;
} mw_term_finder;

/* The first five members are set, and the others zero. */
mw_status mw_find_terms(mw_term_finder *finder, mw_sentence sentence);

/* Between the files of this step. */
mw_status mw_note_term(mw_term_finder *finder, const char *term, size_t length);
mw_status mw_find_keywords(mw_term_finder *finder);
mw_status mw_find_institutions(mw_term_finder *finder);
