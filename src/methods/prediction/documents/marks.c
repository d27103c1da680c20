/* Keywords and signs of institutions: features (4) to (10) of the paper. Their terms are written in
 * square brackets, which keeps them apart from plain words. */
#include "methods/prediction/documents/terms.h"

#include <stdio.h>
#include <string.h>

/* NFKC has made one spelling of the full-width and single-character forms. */
static const char *const COMPANY_MARKS[] = {"株式会社", "(株)", "有限会社", "(有)", "合同会社"};
static const char *const COMPANY_WORDS[] = {"inc", "ltd", "corp", "corporation",
                                            "llc", "plc", "gmbh", NULL};
static const char *const UNIVERSITY_WORDS[] = {"university", "universities", "univ", "college",
                                               NULL};

static mw_status note_mark(mw_term_finder *finder, const char *name, const char *ending)
{
    char term[MW_MESSAGE_SIZE];
    snprintf(term, sizeof term, "[%s%s]", name, ending);
    return mw_note_term(finder, term, strlen(term));
}

/* What K(18)+NM adds to a keyword that ends with this word, or NULL if it does not count. */
static const char *connection_after(const mw_term_finder *finder, size_t last)
{
    if (finder->words[last].word_class == MW_WORD_UNTAGGED)
        return "+any";
    switch (last + 1 < finder->n_words ? finder->words[last + 1].word_class : MW_WORD_OTHER) {
    case MW_WORD_VERB:
        return "+verb";
    case MW_WORD_AUXILIARY:
        return "+auxiliary";
    case MW_WORD_VERBAL_NOUN:
        return "+sahen";
    default:
        return NULL;
    }
}

static mw_status note_keyword(mw_term_finder *finder, int32_t code, size_t last)
{
    const mw_keywords *keywords = &finder->features->keywords;
    const int sets = finder->features->sets;
    const char *keyword = keywords->all.text[code], *connection = connection_after(finder, last);
    if ((sets & MW_FEATURE_KEYWORDS) ||
        ((sets & MW_FEATURE_KEYWORDS_14) && (size_t)code < keywords->n_short))
        MW_TRY(note_mark(finder, keyword, ""));
    if ((sets & MW_FEATURE_KEYWORDS_NEXT) && connection)
        MW_TRY(note_mark(finder, keyword, connection));
    return MW_OK;
}

/* A keyword may span several words, as ipadic splits 研究員 in two. */
static mw_status match_keywords(mw_term_finder *finder, size_t first)
{
    const mw_keywords *keywords = &finder->features->keywords;
    const uint32_t begin = finder->words[first].begin;
    const char *text = finder->sentence->text + begin;
    for (size_t last = first, n_before = 0; last < finder->n_words && n_before < keywords->longest;
         n_before = finder->words[last++].end - begin) {
        const size_t length = finder->words[last].end - begin;
        const int32_t code = mw_dictionary_find(&keywords->all, text, length);
        if (code != MW_MISSING_CODE)
            MW_TRY(note_keyword(finder, code, last));
        for (size_t i = 0; i < keywords->n_stems; i++) {
            const char *stem = keywords->all.text[keywords->stems[i]];
            const size_t n_fixed = *stem == *text ? strlen(stem) - 1 : 0;
            if (n_fixed > n_before && n_fixed <= length && memcmp(stem, text, n_fixed) == 0)
                MW_TRY(note_keyword(finder, keywords->stems[i], last));
        }
    }
    return MW_OK;
}

mw_status mw_find_keywords(mw_term_finder *finder)
{
    for (size_t first = 0; first < finder->n_words; first++)
        MW_TRY(match_keywords(finder, first));
    return MW_OK;
}

static size_t count_in_text(const char *text, const char *mark)
{
    size_t count = 0;
    for (; (text = strstr(text, mark)); text++)
        count++;
    return count;
}

static size_t count_words(const mw_term_finder *finder, const char *const *wanted)
{
    size_t count = 0;
    for (; *wanted; wanted++) {
        const size_t length = strlen(*wanted);
        for (const mw_token *word = finder->words; word < finder->words + finder->n_words; word++)
            count += word->end - word->begin == length &&
                     memcmp(finder->sentence->text + word->begin, *wanted, length) == 0;
    }
    return count;
}

static bool is_name(const mw_token *word)
{
    return word->word_class == MW_WORD_PROPER_NOUN || word->word_class == MW_WORD_ORGANISATION;
}

/* 大 stands for 大学 where it ends an organisation's name or follows a name, but not in 拡大. */
static bool is_short_for_university(const mw_term_finder *finder, const mw_token *word)
{
    const size_t size = strlen("大"), length = word->end - word->begin;
    if (length < size || memcmp(finder->sentence->text + word->end - size, "大", size) != 0)
        return false;
    if (length > size)
        return word->word_class == MW_WORD_ORGANISATION;
    return word > finder->words && is_name(word - 1) && word->word_class != MW_WORD_OTHER;
}

static mw_status note_times(mw_term_finder *finder, int set, const char *name, size_t count)
{
    for (size_t i = 0; i < count && (finder->features->sets & set); i++)
        MW_TRY(note_mark(finder, name, ""));
    return MW_OK;
}

mw_status mw_find_institutions(mw_term_finder *finder)
{
    const char *text = finder->sentence->text;
    size_t n_companies = count_words(finder, COMPANY_WORDS), n_organisations = 0;
    size_t n_universities = count_words(finder, UNIVERSITY_WORDS) + count_in_text(text, "大学");
    for (size_t i = 0; i < MW_COUNT(COMPANY_MARKS); i++)
        n_companies += count_in_text(text, COMPANY_MARKS[i]);
    for (const mw_token *word = finder->words; word < finder->words + finder->n_words; word++) {
        n_universities += is_short_for_university(finder, word);
        n_organisations += word->word_class == MW_WORD_ORGANISATION;
    }
    MW_TRY(note_times(finder, MW_FEATURE_COMPANY, "company", n_companies));
    MW_TRY(note_times(finder, MW_FEATURE_UNIVERSITY, "university", n_universities));
    MW_TRY(note_times(finder, MW_FEATURE_BOTH, "company+university",
                      n_companies > 0 && n_universities > 0));
    return note_times(finder, MW_FEATURE_ORGANISATION, "organisation", n_organisations);
}
