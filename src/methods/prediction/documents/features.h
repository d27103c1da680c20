/* Which terms stand for a document. */
#pragma once

#include "core/dictionary.h"
#include "manyway/tokens.h"

/* The first ten are the columns of the paper's Table 1. A saved model holds these bits. */
enum {
    MW_FEATURE_WORDS = 1 << 0,
    MW_FEATURE_NOUNS = 1 << 1,
    MW_FEATURE_CONTENT_NOUNS = 1 << 2,
    MW_FEATURE_KEYWORDS_14 = 1 << 3,
    MW_FEATURE_KEYWORDS = 1 << 4,
    MW_FEATURE_KEYWORDS_NEXT = 1 << 5,
    MW_FEATURE_COMPANY = 1 << 6,
    MW_FEATURE_UNIVERSITY = 1 << 7,
    MW_FEATURE_BOTH = 1 << 8,
    MW_FEATURE_ORGANISATION = 1 << 9,
    MW_FEATURE_CHARACTERS = 1 << 10,
    MW_FEATURE_MIXED = 1 << 11,

    MW_FEATURES_OF_KEYWORDS =
        MW_FEATURE_KEYWORDS_14 | MW_FEATURE_KEYWORDS | MW_FEATURE_KEYWORDS_NEXT,
    MW_FEATURES_OF_INSTITUTIONS =
        MW_FEATURE_COMPANY | MW_FEATURE_UNIVERSITY | MW_FEATURE_BOTH | MW_FEATURE_ORGANISATION,
    MW_FEATURES_OF_WORDS = MW_FEATURE_CHARACTERS - 1,
    MW_LONGEST_NGRAM = 8,
};

typedef struct mw_keywords {
    mw_dictionary all; /* normalised; one that ends with * stands for any word that starts so */
    size_t n_short;    /* how many of them form the shorter list, K(14) */
    size_t longest;    /* in bytes */
    size_t n_stems;
    int32_t *stems; /* the codes of those that end with * */
} mw_keywords;

/* Only Japanese needs the dictionary, so a failure to open it waits for such a sentence. */
typedef struct mw_tagger {
    const mw_tokeniser *tokeniser;
    void *dictionary;
    mw_status status;
    mw_error error;
} mw_tagger;

typedef struct mw_features {
    int sets;
    mw_range ngrams;
    mw_keywords keywords;
    const mw_tagger *tagger;
} mw_features;

/* From the value of --features, and back. */
mw_status mw_parse_feature_sets(mw_run *run, const char *list, int *sets);
mw_status mw_name_feature_sets(mw_run *run, int sets, const char **list);

/* From the table of --keywords, or the paper's if that is NULL. */
mw_status mw_read_keywords(mw_run *run, const mw_data *table, mw_keywords *keywords);
mw_status mw_index_keywords(mw_run *run, mw_labels list, size_t n_short, mw_keywords *keywords);

/* Does nothing unless `sets` need words. The tagger starts zeroed. */
void mw_open_tagger(const mw_run *run, int sets, mw_tagger *tagger);
void mw_close_tagger(mw_tagger *tagger);
