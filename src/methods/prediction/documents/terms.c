/* Bags of words and of characters: features (1) to (3) of the paper, and our two. */
#include "methods/prediction/documents/terms.h"

#include <string.h>

mw_status mw_note_term(mw_term_finder *finder, const char *term, size_t length)
{
    int32_t code;
    if (finder->growing)
        MW_TRY(mw_dictionary_add(finder->run, finder->growing, term, length, &code));
    else if ((code = mw_dictionary_find(finder->vocabulary, term, length)) == MW_MISSING_CODE)
        return MW_OK;
    if (finder->n_found == finder->room)
        MW_RESIZE(finder->run, finder->found, finder->room = 2 * finder->room + 1024);
    finder->found[finder->n_found++] = code;
    return MW_OK;
}

static mw_status note_ngrams(mw_term_finder *finder, const char *text, const char *end)
{
    const mw_range ngrams = finder->features->ngrams;
    for (; text < end; text += mw_letter_length(text)) {
        const char *stop = text;
        for (int n = 1; n <= ngrams.to && stop < end; n++) {
            stop += mw_letter_length(stop);
            if (n >= ngrams.from)
                MW_TRY(mw_note_term(finder, text, (size_t)(stop - text)));
        }
    }
    return MW_OK;
}

/* Moves `*text` to the next stretch of letters of one kind, and gives its end; NULL at the last. */
static const char *next_stretch(const char **text, mw_letter_kind *kind)
{
    while (**text && (*kind = mw_kind_of_letter(*text)) == MW_LETTER_NONE)
        *text += mw_letter_length(*text);
    const char *end = *text;
    while (*end && mw_kind_of_letter(end) == *kind)
        end += mw_letter_length(end);
    return **text ? end : NULL;
}

/* Words where spaces show them, and n-grams elsewhere. */
static mw_status note_mixed(mw_term_finder *finder)
{
    mw_letter_kind kind = MW_LETTER_NONE;
    for (const char *text = finder->sentence->text, *end; (end = next_stretch(&text, &kind));
         text = end)
        MW_TRY(kind == MW_LETTER_UNSPACED ? note_ngrams(finder, text, end)
                                          : mw_note_term(finder, text, (size_t)(end - text)));
    return MW_OK;
}

static void split_at_spaces(mw_term_finder *finder)
{
    const char *start = finder->sentence->text;
    mw_letter_kind kind = MW_LETTER_NONE;
    finder->n_words = 0;
    for (const char *text = start, *end; (end = next_stretch(&text, &kind)); text = end)
        finder->words[finder->n_words++] =
            (mw_token){(uint32_t)(text - start), (uint32_t)(end - start), MW_WORD_UNTAGGED};
}

static mw_status split_by_dictionary(mw_term_finder *finder)
{
    const mw_tagger *tagger = finder->features->tagger;
    const mw_normalised *sentence = finder->sentence;
    if (tagger->status != MW_OK)
        return mw_fail(finder->run, tagger->status, "%s", tagger->error.message);
    if (!tagger->tokeniser->split(tagger->dictionary, sentence->text, sentence->length,
                                  finder->words, &finder->n_words))
        return mw_fail(finder->run, MW_NO_MEMORY, "out of memory while splitting a sentence");
    /* ipadic takes the punctuation that it does not know for nouns. */
    for (mw_token *word = finder->words; word < finder->words + finder->n_words; word++)
        if (mw_kind_of_letter(sentence->text + word->begin) == MW_LETTER_NONE)
            word->word_class = MW_WORD_OTHER;
    return MW_OK;
}

static mw_status split_or_replay(mw_term_finder *finder)
{
    mw_word_tape *tape = finder->tape;
    if (!tape)
        return split_by_dictionary(finder);
    if (tape->at < tape->length) {
        for (finder->n_words = 0; tape->words[tape->at++].end > 0;)
            finder->words[finder->n_words++] = tape->words[tape->at - 1];
        return MW_OK;
    }
    MW_TRY(split_by_dictionary(finder));
    tape->length += finder->n_words + 1;
    if (tape->length > tape->room)
        MW_RESIZE(finder->run, tape->words, tape->room = 2 * tape->length);
    memcpy(tape->words + tape->at, finder->words, finder->n_words * sizeof *tape->words);
    tape->words[tape->length - 1] = (mw_token){0};
    tape->at = tape->length;
    return MW_OK;
}

static int bags_that_hold(mw_word_class word_class)
{
    if (word_class <= MW_WORD_VERBAL_NOUN)
        return MW_FEATURE_WORDS | MW_FEATURE_NOUNS | MW_FEATURE_CONTENT_NOUNS;
    return MW_FEATURE_WORDS | (word_class == MW_WORD_OTHER_NOUN ? MW_FEATURE_NOUNS : 0);
}

static mw_status note_words(mw_term_finder *finder)
{
    for (const mw_token *word = finder->words; word < finder->words + finder->n_words; word++) {
        const char *text = finder->sentence->text + word->begin;
        if ((finder->features->sets & bags_that_hold(word->word_class)) &&
            mw_kind_of_letter(text) != MW_LETTER_NONE)
            MW_TRY(mw_note_term(finder, text, word->end - word->begin));
    }
    return MW_OK;
}

mw_status mw_find_terms(mw_term_finder *finder, mw_sentence sentence)
{
    const int sets = finder->features->sets;
    if (!finder->sentence) {
        MW_NEW_UNSET(finder->run, finder->sentence, 1);
        MW_NEW_UNSET(finder->run, finder->words, MW_LONGEST_NORMALISED);
    }
    const mw_normalised *plain = finder->sentence;
    MW_TRY(mw_normalise(finder->run, sentence, finder->sentence));
    if (sets & MW_FEATURE_MIXED)
        MW_TRY(note_mixed(finder));
    if (sets & MW_FEATURE_CHARACTERS)
        MW_TRY(note_ngrams(finder, plain->text, plain->text + plain->length));
    if (!(sets & MW_FEATURES_OF_WORDS))
        return MW_OK;
    if (plain->has_unspaced)
        MW_TRY(split_or_replay(finder));
    else
        split_at_spaces(finder);
    MW_TRY(note_words(finder));
    if (sets & MW_FEATURES_OF_KEYWORDS)
        MW_TRY(mw_find_keywords(finder));
    return sets & MW_FEATURES_OF_INSTITUTIONS ? mw_find_institutions(finder) : MW_OK;
}
