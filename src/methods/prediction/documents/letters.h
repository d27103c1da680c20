/* Text in one spelling, and the kinds of its characters. */
#pragma once

#include "core/sentences.h"

/* No character grows more than elevenfold. */
enum { MW_LONGEST_NORMALISED = 12 * MW_LONGEST_SENTENCE };

typedef enum mw_letter_kind {
    MW_LETTER_NONE,     /* spaces, punctuation and symbols */
    MW_LETTER_SPACED,   /* digits, and scripts that are written with spaces */
    MW_LETTER_UNSPACED, /* kana, kanji, Thai and its neighbours */
} mw_letter_kind;

static inline size_t mw_letter_length(const char *text)
{
    const unsigned char first = (unsigned char)*text;
    return first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
}

mw_letter_kind mw_kind_beyond_ascii(const char *text);

/* `text` is normalised. */
static inline mw_letter_kind mw_kind_of_letter(const char *text)
{
    const unsigned first = (unsigned char)*text;
    if (first >= 0x80)
        return mw_kind_beyond_ascii(text);
    return (first - 'a' < 26) | (first - '0' < 10) ? MW_LETTER_SPACED : MW_LETTER_NONE;
}

typedef struct mw_normalised {
    size_t length;
    bool has_unspaced;
    char text[MW_LONGEST_NORMALISED];
    int32_t characters[MW_LONGEST_NORMALISED]; /* room to work */
} mw_normalised;

/* NFKC in lower case, with single spaces. A line break within unspaced text vanishes. */
mw_status mw_normalise(mw_run *run, mw_sentence sentence, mw_normalised *out);
