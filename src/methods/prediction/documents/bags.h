/* Documents as counts of their terms. */
#pragma once

#include "methods/prediction/documents/terms.h"

typedef struct mw_term_count {
    int32_t term, count;
} mw_term_count;

typedef struct mw_bag {
    size_t n_terms;
    const mw_term_count *counts;
} mw_bag;

typedef struct mw_sentence_terms {
    mw_sentence sentence;
    size_t end; /* of its occurrences */
} mw_sentence_terms;

/* Reads one document after another, in the same memory. Set `finder` as terms.h says. */
typedef struct mw_bag_filler {
    mw_term_finder finder; /* `found` then holds each occurrence's place in the bag */
    mw_bag bag;
    size_t n_sentences, sentence_room, n_slots;
    mw_sentence_terms *sentences;
    mw_term_count *counts;
    int32_t *slots;
} mw_bag_filler;

mw_status mw_fill_bag(mw_bag_filler *filler, const char *text);

typedef struct mw_bags {
    mw_dictionary vocabulary;
    mw_bag *of_row; /* empty for a row that was not listed */
} mw_bags;

/* Of the listed rows of `texts`: bags[v] by features[v], for each variant v. If there are several,
 * all must use words, which are found once. */
mw_status mw_fill_bags(mw_run *run, const mw_features *features, size_t n_variants, mw_labels texts,
                       const int32_t *rows, size_t n_rows, mw_bags *bags);
