#include "core/sentences.h"

#include "core/job.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const WIDE_STOPS[] = {"。", "．", "！", "？", "｡", NULL};
static const char *const CLOSERS[] = {"\"", "'", ")", "」", "』", "）", "”", "’", NULL};
static const char *const ABBREVIATIONS[] = {"co", "corp", "dept", "dr",   "inc", "ltd", "mr", "mrs",
                                            "ms", "no",   "prof", "univ", "st",  "vs",  NULL};

/* The length of the one of `marks` that `text` starts with, or 0. */
static size_t match(const char *text, const char *const *marks)
{
    for (; *marks; marks++)
        if (*text == **marks && strncmp(text, *marks, strlen(*marks)) == 0)
            return strlen(*marks);
    return 0;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n\f");
}

static const char *skip_closers(const char *text)
{
    for (size_t step; (step = match(text, CLOSERS)) > 0;)
        text += step;
    return text;
}

static bool follows_abbreviation(const char *start, const char *stop)
{
    const char *word = stop;
    while (word > start && isalpha((unsigned char)word[-1]))
        word--;
    const size_t length = (size_t)(stop - word);
    for (const char *const *known = ABBREVIATIONS; *known; known++)
        if (strlen(*known) == length && strncasecmp(word, *known, length) == 0)
            return true;
    return length == 1 && isupper((unsigned char)*word);
}

static bool starts_with_digit(const char *text)
{
    return isdigit((unsigned char)*text) ||
           (strncmp(text, "０", 3) >= 0 && strncmp(text, "９", 3) <= 0);
}

/* Each gives the end of the sentence if a mark at `at` closes it, and otherwise NULL. */
static const char *after_wide_stop(const char *at)
{
    const size_t length = match(at, WIDE_STOPS);
    const bool is_decimal_point = strncmp(at, "．", 3) == 0 && starts_with_digit(at + length);
    return length == 0 || is_decimal_point ? NULL : skip_closers(at + length);
}

static const char *after_narrow_stop(const char *start, const char *at)
{
    const char *end = skip_closers(at + 1), *next = skip_spaces(end);
    if (*next == '\0' || (at > start && (at[-1] & *end & 0x80)))
        return end;
    if (next == end || (islower((unsigned char)*next) && *end == ' '))
        return NULL;
    return *at == '.' && follows_abbreviation(start, at) ? NULL : end;
}

static const char *after_stop(const char *start, const char *at)
{
    /* A quick look at the first bytes, which most characters fail. */
    if (*at == '\xEF' || (*at == '\xE3' && at[1] == '\x80'))
        return after_wide_stop(at);
    return *at == '.' || *at == '!' || *at == '?' ? after_narrow_stop(start, at) : NULL;
}

static bool starts_empty_line(const char *at)
{
    return *at == '\n' && at[1 + strspn(at + 1, " \t\r")] == '\n';
}

/* At a space nearby, or else between characters. */
static const char *cut_before(const char *limit)
{
    enum { LONG_WORD = 40, LONGEST_CHARACTER = 4 };
    const char *space = memrchr(limit - LONG_WORD, ' ', LONG_WORD);
    for (int n = 1; n < LONGEST_CHARACTER && (*limit & 0xC0) == 0x80; n++)
        limit--;
    return space ? space : limit;
}

bool mw_next_sentence(const char **rest, mw_sentence *sentence)
{
    const char *start = skip_spaces(*rest), *at = start, *end = NULL;
    while (*at && at - start < MW_LONGEST_SENTENCE && !starts_empty_line(at) &&
           !(end = after_stop(start, at)))
        at++;
    *rest = end ? end : at;
    if (*rest - start >= MW_LONGEST_SENTENCE)
        *rest = cut_before(start + MW_LONGEST_SENTENCE);
    *sentence = (mw_sentence){start, (size_t)(*rest - start), end != NULL};
    return *start != '\0';
}

const mw_tokeniser *mw_host_tokeniser(const mw_run *run)
{
    return run->job->host.tokeniser;
}
