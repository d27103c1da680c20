#include "core/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

mw_status mw_format_list(mw_run *run, mw_arena *arena, const char **text, const char *format,
                         va_list arguments)
{
    char first_try[256];
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(first_try, sizeof first_try, format, again) + 1;
    va_end(again);
    char *formatted;
    MW_ASSIGN_OR_RETURN(formatted, mw_allocate(run, arena, size, 1, false));
    if (size <= sizeof first_try)
        memcpy(formatted, first_try, size);
    else
        vsnprintf(formatted, size, format, arguments);
    *text = formatted;
    return MW_OK;
}

mw_status mw_format(mw_run *run, const char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const mw_status status = mw_format_list(run, &run->scratch, text, format, arguments);
    va_end(arguments);
    return status;
}

/* Takes one character off `*text`, and gives it in one letter case; 0 at the end. */
static int32_t next_folded(const char **text)
{
    const unsigned char byte = (unsigned char)**text;
    if (byte < 0x80) {
        *text += byte != 0;
        return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
    }
    utf8proc_int32_t character;
    const utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &character);
    *text += length < 0 ? 1 : length;
    return length < 0 ? byte : utf8proc_tolower(utf8proc_toupper(character));
}

bool mw_same_ignoring_case(const char *a, const char *b)
{
    while (*a || *b)
        if (next_folded(&a) != next_folded(&b))
            return false;
    return true;
}

bool mw_matches_pattern(const char *pattern, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (next_folded(&pattern) != next_folded(&text)) {
            if (!after_star)
                return false;
            next_folded(&retry);
            pattern = after_star;
            text = retry;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

mw_status mw_split(mw_run *run, const char *text, char separator, mw_labels *pieces)
{
    const size_t length = strlen(text);
    const char **starts;
    char *end;
    MW_NEW_UNSET(run, starts, length / 2 + 1);
    MW_NEW_UNSET(run, end, length + 1);
    size_t count = 0;
    while (*text) {
        char *start = end;
        for (text += strspn(text, " "); *text && *text != separator; *end++ = *text++)
            text += text[0] == '\\' && text[1] == separator;
        text += *text == separator;
        while (end > start && end[-1] == ' ')
            end--;
        if (end > start) {
            *end++ = '\0';
            starts[count++] = start;
        }
    }
    *pieces = (mw_labels){count, starts};
    return MW_OK;
}

mw_status mw_list_in_words(mw_run *run, mw_labels names, size_t most, const char **text)
{
    const size_t n_shown = MW_MIN(names.count, most);
    size_t size = sizeof " and  more" + MW_NUMBER_TEXT_SIZE;
    for (size_t i = 0; i < n_shown; i++)
        size += strlen(names.text[i]) + strlen(" and ");
    char *end;
    MW_NEW(run, end, size);
    *text = end;
    for (size_t i = 0; i < n_shown; i++) {
        if (i > 0)
            end = stpcpy(end, i + 1 == names.count ? " and " : ", ");
        end = stpcpy(end, names.text[i]);
    }
    if (n_shown < names.count)
        sprintf(end, " and %zu more", names.count - n_shown);
    return MW_OK;
}

mw_status mw_respell_numbers(mw_run *run, mw_labels labels, mw_labels *respelled)
{
    const char **text;
    char(*spellings)[MW_NUMBER_TEXT_SIZE];
    MW_NEW_UNSET(run, text, labels.count);
    MW_NEW_UNSET(run, spellings, labels.count);
    for (size_t i = 0; i < labels.count; i++) {
        double number;
        text[i] = labels.text[i];
        if (mw_parse_number(text[i], &number) && fabs(number) < 0x1p53) {
            mw_format_number(number, spellings[i]);
            text[i] = spellings[i];
        }
    }
    *respelled = (mw_labels){labels.count, text};
    return MW_OK;
}

mw_status mw_numbered_labels(mw_run *run, const char *prefix, size_t count, mw_labels *labels)
{
    char number[MW_NUMBER_TEXT_SIZE], *end;
    const size_t longest = strlen(prefix) + mw_format_number((double)count, number) + 1;
    const char **text;
    MW_NEW_UNSET(run, text, count);
    MW_NEW_UNSET(run, end, mw_times(count + sizeof number, longest));
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        text[i] = end;
        for (const char *letter = prefix; *letter; letter++)
            *end++ = *letter;
        if (i == 0 || number[length - 1]++ == '9')
            length = mw_format_number((double)(i + 1), number);
        memcpy(end, number, sizeof number);
        end += length + 1;
    }
    *labels = (mw_labels){count, text};
    return MW_OK;
}

enum { LONGEST_COMPARED = 48 };

static size_t fold(const char *text, int32_t characters[LONGEST_COMPARED])
{
    size_t length = 0;
    while (*text && length < LONGEST_COMPARED)
        characters[length++] = next_folded(&text);
    return length;
}

/* Insertions, deletions, substitutions and swaps of neighbours. */
static size_t count_edits(const int32_t *a, size_t n_a, const int32_t *b, size_t n_b)
{
    size_t edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= n_a; i++)
        for (size_t j = 0; j <= n_b; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                least = MW_MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                least = MW_MIN(least, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MW_MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    return edits[n_a][n_b];
}

const char *mw_closest_name(const char *typed, mw_labels known)
{
    int32_t a[LONGEST_COMPARED], b[LONGEST_COMPARED];
    const size_t n_a = fold(typed, a), tolerated = 1 + n_a / 4;
    const char *closest = NULL;
    size_t least = tolerated + 1;
    for (size_t i = 0; i < known.count; i++) {
        const size_t n_b = fold(known.text[i], b);
        const bool is_abbreviation = n_a >= 3 && n_a < n_b && memcmp(a, b, n_a * sizeof *a) == 0;
        size_t edits = count_edits(a, n_a, b, n_b);
        if (is_abbreviation)
            edits = MW_MIN(edits, tolerated);
        if (edits < least && edits < MW_MAX(n_a, n_b)) {
            least = edits;
            closest = known.text[i];
        }
    }
    return closest;
}

const char *mw_suggest(const char *typed, mw_labels known, char hint[MW_HINT_SIZE])
{
    const char *closest = mw_closest_name(typed, known);
    if (closest) {
        snprintf(hint, MW_HINT_SIZE, "Did you mean \"%.200s\"?", closest);
        return hint;
    }
    const char *last_start = hint + MW_HINT_SIZE - sizeof ", , ...";
    char *end = stpcpy(hint, known.count > 0 ? "Choose from " : "There is none to choose from");
    size_t i = 0;
    for (;
         i < known.count && strlen(known.text[i]) < (size_t)(last_start - end) && end < last_start;
         i++)
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), known.text[i]);
    stpcpy(end, i < known.count ? ", ..." : ".");
    return hint;
}
