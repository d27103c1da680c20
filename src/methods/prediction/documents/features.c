#include "methods/prediction/documents/features.h"

#include "core/frame.h"
#include "core/text.h"
#include "methods/prediction/documents/letters.h"

#include <string.h>

static const char *const SET_NAMES[] = {
    "words",   "nouns",      "content-nouns",      "keywords-14",  "keywords",   "keywords-next",
    "company", "university", "company-university", "organisation", "characters", "mixed"};
static const char *const PAPERS_NAMES[] = {"BoW",      "BoW(N)", "BoW(N-3)", "K(14)", "K(18)",
                                           "K(18)+NM", "Corp.",  "Univ.",    "C.+U.", "ORG"};

/* The paper's keywords, each with an English counterpart. K(18) adds the last four pairs. */
static const char *const PAPERS_KEYWORDS[] = {"研究",   "research",
                                              "開発",   "develop*",
                                              "実験",   "experiment*",
                                              "成功",   "succe*",
                                              "発見",   "discover*",
                                              "開始",   "start*",
                                              "受賞",   "award*",
                                              "表彰",   "hono*",
                                              "共同",   "collaborat*",
                                              "協同",   "cooperat*",
                                              "協力",   "joint*",
                                              "産学",   "university-industry",
                                              "産官学", "industry-academia",
                                              "連携",   "partner*",
                                              "受託",   "entrust*",
                                              "委託",   "commission*",
                                              "締結",   "agreement*",
                                              "研究員", "researcher*"};
enum { N_SHORT_KEYWORDS = 2 * 14, LONGEST_KEYWORD = 200 };

static int find_set(const char *name)
{
    double number = 0;
    mw_parse_number(name, &number);
    for (size_t i = 0; i < MW_COUNT(SET_NAMES); i++)
        if (mw_same_ignoring_case(name, SET_NAMES[i]) ||
            (i < MW_COUNT(PAPERS_NAMES) &&
             (number == (double)i + 1 || mw_same_ignoring_case(name, PAPERS_NAMES[i]))))
            return 1 << i;
    return 0;
}

mw_status mw_parse_feature_sets(mw_run *run, const char *list, int *sets)
{
    mw_labels names;
    char hint[MW_HINT_SIZE];
    MW_TRY(mw_split(run, list ? list : "", ',', &names));
    *sets = names.count == 0 ? MW_FEATURE_MIXED : 0;
    for (size_t i = 0; i < names.count; i++) {
        const int set = find_set(names.text[i]);
        if (set == 0)
            return mw_fail(
                run, MW_BAD_USAGE, "--features: there is no set \"%.100s\". %s", names.text[i],
                mw_suggest(names.text[i], (mw_labels){MW_COUNT(SET_NAMES), SET_NAMES}, hint));
        *sets |= set;
    }
    return MW_OK;
}

mw_status mw_name_feature_sets(mw_run *run, int sets, const char **list)
{
    *list = "";
    for (size_t i = 0; i < MW_COUNT(SET_NAMES); i++)
        if (sets & 1 << i)
            MW_TRY(mw_format(run, list, "%s%s%s", *list, **list ? "," : "", SET_NAMES[i]));
    return MW_OK;
}

mw_status mw_index_keywords(mw_run *run, mw_labels list, size_t n_short, mw_keywords *keywords)
{
    mw_normalised *word;
    *keywords = (mw_keywords){.n_short = n_short};
    MW_NEW_UNSET(run, word, 1);
    MW_NEW(run, keywords->stems, list.count);
    for (size_t i = 0; i < list.count; i++) {
        const size_t length = strlen(list.text[i]), n_before = keywords->all.count;
        if (length > LONGEST_KEYWORD)
            return mw_fail(run, MW_BAD_DATA,
                           "the keyword \"%.60s...\" is longer than %d bytes. Put one on each line",
                           list.text[i], LONGEST_KEYWORD);
        MW_TRY(mw_normalise(run, (mw_sentence){list.text[i], length}, word));
        if (word->length == 0)
            continue;
        int32_t code;
        MW_TRY(mw_dictionary_add(run, &keywords->all, word->text, word->length, &code));
        keywords->longest = MW_MAX(keywords->longest, word->length);
        if (keywords->all.count > n_before && word->text[word->length - 1] == '*')
            keywords->stems[keywords->n_stems++] = code;
    }
    mw_release(run, word);
    return MW_OK;
}

static bool is_heading(const char *cell)
{
    return mw_matches_pattern("keyword*", cell) || strcmp(cell, "キーワード") == 0;
}

/* A cell may hold several, with commas between them. */
static mw_status list_cells(mw_run *run, const mw_data *data, mw_dictionary *list)
{
    for (size_t j = 0; j < data->table.n_columns; j++) {
        mw_factor cells;
        MW_TRY(mw_column_as_factor(run, data, &data->table.columns[j], &cells));
        for (size_t i = 0; i < cells.levels.count; i++) {
            mw_labels words;
            int32_t code;
            MW_TRY(mw_split(run, cells.levels.text[i], ',', &words));
            for (size_t w = 0; w < words.count && (i > 0 || !is_heading(words.text[0])); w++)
                MW_TRY(mw_dictionary_add(run, list, words.text[w], strlen(words.text[w]), &code));
        }
    }
    return MW_OK;
}

mw_status mw_read_keywords(mw_run *run, const mw_data *table, mw_keywords *keywords)
{
    if (!table)
        return mw_index_keywords(run, (mw_labels){MW_COUNT(PAPERS_KEYWORDS), PAPERS_KEYWORDS},
                                 N_SHORT_KEYWORDS, keywords);
    mw_dictionary list = {0};
    MW_TRY(mw_as_table(run, table, &table));
    MW_TRY(list_cells(run, table, &list));
    if (list.count == 0)
        return mw_fail(run, MW_BAD_DATA, "%s holds no keywords. Put one on each line",
                       mw_source_name(table));
    return mw_index_keywords(run, mw_dictionary_labels(&list), list.count, keywords);
}

void mw_open_tagger(const mw_run *run, int sets, mw_tagger *tagger)
{
    if (!(sets & MW_FEATURES_OF_WORDS))
        return;
    *tagger = (mw_tagger){.tokeniser = mw_host_tokeniser(run),
                          .status = MW_BAD_USAGE,
                          .error = {"these features need Japanese words. Set the host's tokeniser "
                                    "to mw_mecab_tokeniser()"}};
    if (tagger->tokeniser)
        tagger->status = tagger->tokeniser->open(&tagger->dictionary, &tagger->error);
}

void mw_close_tagger(mw_tagger *tagger)
{
    if (tagger->dictionary)
        tagger->tokeniser->close(tagger->dictionary);
}
