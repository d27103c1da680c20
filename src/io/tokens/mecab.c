/* The tokeniser of manyway/tokens.h: MeCab (Kudo and others 2004) with ipadic. */
#include "io/read/library.h"
#include "manyway/tokens.h"

#include <dlfcn.h>
#include <mecab.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(apply)                                                                           \
    apply(mecab_model_new2) apply(mecab_model_destroy) apply(mecab_model_dictionary_info)          \
        apply(mecab_model_new_tagger) apply(mecab_model_new_lattice) apply(mecab_destroy)          \
            apply(mecab_lattice_set_sentence2) apply(mecab_parse_lattice)                          \
                apply(mecab_lattice_get_bos_node) apply(mecab_lattice_destroy)

/* Debian's default dictionary may be another one, so ours is named. */
#define DEBIAN_IPADIC "/var/lib/mecab/dic/ipadic-utf8"

enum { IPADIC_CONTEXTS = 1316 };

typedef struct mecab {
    struct {
        FUNCTIONS(MW_FUNCTION_MEMBER)
    } call;
    mecab_model_t *model;
    mecab_t *tagger;
} mecab;

/* By the start of ipadic's description of a word; the first that fits counts. */
static const struct {
    const char *start;
    mw_word_class word_class;
} WORD_CLASSES[] = {
    {"名詞,一般,", MW_WORD_GENERAL_NOUN},    {"名詞,固有名詞,組織,", MW_WORD_ORGANISATION},
    {"名詞,固有名詞,", MW_WORD_PROPER_NOUN}, {"名詞,サ変接続,", MW_WORD_VERBAL_NOUN},
    {"名詞,", MW_WORD_OTHER_NOUN},           {"動詞,", MW_WORD_VERB},
    {"助動詞,", MW_WORD_AUXILIARY},
};

static mw_word_class classify(const char *description)
{
    for (size_t i = 0; i < MW_COUNT(WORD_CLASSES); i++)
        if (strncmp(description, WORD_CLASSES[i].start, strlen(WORD_CLASSES[i].start)) == 0)
            return WORD_CLASSES[i].word_class;
    return MW_WORD_OTHER;
}

static void close_mecab(void *dictionary)
{
    mecab *self = dictionary;
    if (self->tagger)
        self->call.mecab_destroy(self->tagger);
    if (self->model)
        self->call.mecab_model_destroy(self->model);
    free(self);
}

static bool is_ipadic_in_utf8(const mecab_dictionary_info_t *about)
{
    return about->lsize == IPADIC_CONTEXTS && mw_matches_pattern("utf*8", about->charset);
}

static mw_status load(mw_run *run, void *argument)
{
    static const char *const names[] = {FUNCTIONS(MW_FUNCTION_NAME)};
    mecab *self = argument;
    if (!mw_find_functions("libmecab.so.2", (mw_labels){MW_COUNT(names), names}, &self->call))
        return mw_fail(run, MW_FILE_ERROR,
                       "Japanese words need MeCab, which cannot be loaded (%s). Install the "
                       "packages libmecab2 and mecab-ipadic-utf8",
                       dlerror());
    const char *settings = getenv("MECABRC");
    const bool has_settings = settings && *settings;
    self->model = self->call.mecab_model_new2(has_settings ? "" : "-r /dev/null -d " DEBIAN_IPADIC);
    if (self->model && is_ipadic_in_utf8(self->call.mecab_model_dictionary_info(self->model)))
        self->tagger = self->call.mecab_model_new_tagger(self->model);
    if (!self->tagger)
        return mw_fail(
            run, MW_FILE_ERROR,
            "Japanese words need MeCab's dictionary ipadic in UTF-8, which was not found "
            "%s %s. Install the package mecab-ipadic-utf8, or set MECABRC to a file that "
            "says `dicdir = FOLDER`",
            has_settings ? "through" : "in", has_settings ? settings : DEBIAN_IPADIC);
    return MW_OK;
}

static mw_status open_mecab(void **dictionary, mw_error *error)
{
    mecab *self = calloc(1, sizeof *self);
    if (!self) {
        *error = (mw_error){"out of memory"};
        return MW_NO_MEMORY;
    }
    const mw_status status = mw_with_run(MW_ONE_THREAD, NULL, error, load, self);
    if (status == MW_OK)
        *dictionary = self;
    else
        close_mecab(self);
    return status;
}

static bool split(void *dictionary, const char *sentence, size_t length, mw_token *tokens,
                  size_t *n_tokens)
{
    const mecab *self = dictionary;
    mecab_lattice_t *lattice = self->call.mecab_model_new_lattice(self->model);
    if (!lattice)
        return false;
    self->call.mecab_lattice_set_sentence2(lattice, sentence, length);
    const bool is_parsed = self->call.mecab_parse_lattice(self->tagger, lattice);
    *n_tokens = 0;
    size_t end = 0;
    for (const mecab_node_t *node = is_parsed ? self->call.mecab_lattice_get_bos_node(lattice)->next
                                              : NULL;
         node && node->stat != MECAB_EOS_NODE && end + node->rlength <= length; node = node->next) {
        end += node->rlength; /* which includes the spaces before the word */
        tokens[(*n_tokens)++] =
            (mw_token){(uint32_t)(end - node->length), (uint32_t)end, classify(node->feature)};
    }
    self->call.mecab_lattice_destroy(lattice);
    return is_parsed;
}

const mw_tokeniser *mw_mecab_tokeniser(void)
{
    static const mw_tokeniser tokeniser = {open_mecab, split, close_mecab};
    return &tokeniser;
}
