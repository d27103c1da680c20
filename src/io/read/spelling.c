#include "io/read/spelling.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 1100, FULL_WIDTH_OFFSET = 0xFEE0, MINUS_SIGN = 0x2212 };

static const char NO_BREAK_SPACE[] = "\u00A0";

static bool is_among(const char *text, size_t length, mw_labels words)
{
    for (size_t i = 0; i < words.count; i++)
        if (strlen(words.text[i]) == length && strncasecmp(text, words.text[i], length) == 0)
            return true;
    return false;
}

bool mw_means_missing(const char *text, size_t length)
{
    return length == 0 || (length <= strlen("#NULL!") &&
                           is_among(text, length,
                                    MW_LABELS_OF("NA", "NaN", ".", "#N/A", "#NULL!", "N/A", "NULL",
                                                 "<NA>", "-nan", "#NV")));
}

/* The number's text in ASCII, with spaces between groups of digits; 0 if it cannot be a number. */
static size_t to_ascii(const char *text, size_t length, char ascii[LONGEST_NUMBER])
{
    size_t count = 0;
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c > FULL_WIDTH_OFFSET + ' ' && c <= FULL_WIDTH_OFFSET + '~')
            c -= FULL_WIDTH_OFFSET;
        else if (c == MINUS_SIGN)
            c = '-';
        else if (c == '\'' || c == 0x2019 || (c > '~' && g_unichar_isspace(c)))
            c = ' ';
        if (c > '~' || count == LONGEST_NUMBER || !strchr("0123456789.,+- eEinftyINFTY", (int)c))
            return 0;
        ascii[count++] = (char)c;
    }
    return count;
}

static size_t count_digits(const char *at, const char *end)
{
    size_t count = 0;
    while (at + count < end && g_ascii_isdigit(at[count]))
        count++;
    return count;
}

/* Copies the text without the marks between well-formed groups of three digits. */
static size_t ungroup(const char *at, const char *end, char group_mark, char *plain)
{
    const size_t n_sign = *at == '-' || *at == '+', n_first = count_digits(at + n_sign, end);
    char *out = mempcpy(plain, at, n_sign + n_first);
    const bool may_group = n_first >= 1 && n_first <= 3 && at[n_sign] != '0';
    for (at += n_sign + n_first; may_group && at < end && (*at == group_mark || *at == ' ') &&
                                 count_digits(at + 1, end) == 3;
         at += 4)
        out = mempcpy(out, at + 1, 3);
    return (size_t)((char *)mempcpy(out, at, (size_t)(end - at)) - plain);
}

mw_loose_number mw_read_loosely(const char *text, size_t length)
{
    mw_loose_number number = {0};
    char ascii[LONGEST_NUMBER], plain[LONGEST_NUMBER];
    length = to_ascii(text, length, ascii);
    if (length == 0)
        return number;
    const size_t n_sign = *ascii == '-' || *ascii == '+';
    if (is_among(ascii + n_sign, length - n_sign, MW_LABELS_OF("inf", "infinity"))) {
        const double infinity = *ascii == '-' ? -INFINITY : INFINITY;
        return (mw_loose_number){MW_FITS_BOTH, {infinity, infinity}, MW_IS_NUMBER};
    }
    for (unsigned mark = MW_POINT; mark <= MW_COMMA; mark++) {
        const size_t n_plain = ungroup(ascii, ascii + length, ",."[mark], plain);
        const unsigned spelling = mw_scan_number(plain, n_plain, ".,"[mark], &number.value[mark]);
        number.fits |= (unsigned)(spelling != MW_NOT_A_NUMBER) << mark;
        number.spelling |= spelling;
    }
    return number;
}

static bool has_loose_accent(const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        if (c >= 0x300 && (g_unichar_combining_class(c) != 0 || (c >= 0x1161 && c <= 0x11C2)))
            return true; /* or a Korean syllable in pieces */
    }
    return false;
}

mw_status mw_tidy_label(mw_run *run, const char *text, const char **tidy)
{
    *tidy = text;
    if (g_str_is_ascii(text))
        return MW_OK;
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    const char *end = text + strlen(text);
    while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    /* GLib orders accents in quadratic time, so long texts stay as they are. */
    const bool composes = end - text <= MW_HEAD_SIZE && has_loose_accent(text);
    *tidy = text;
    if (!composes && !*end && !strstr(text, NO_BREAK_SPACE))
        return MW_OK;
    g_autofree char *composed =
        composes ? g_utf8_normalize(text, end - text, G_NORMALIZE_NFC) : NULL;
    MW_TRY(composes ? mw_format(run, tidy, "%s", composed)
                    : mw_format(run, tidy, "%.*s", (int)(end - text), text));
    char *out = (char *)*tidy;
    for (const char *at = *tidy; *at; at++) {
        const bool is_space = at[0] == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1];
        *out++ = (char)(is_space ? ' ' : *at);
        at += is_space;
    }
    *out = '\0';
    return MW_OK;
}
