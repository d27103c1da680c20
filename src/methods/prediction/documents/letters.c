#include "methods/prediction/documents/letters.h"

#include <string.h>
#include <utf8proc.h>

static const utf8proc_option_t FOLDING =
    UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;

/* The character if it takes three bytes, as those of Japanese do, and otherwise 0. */
static int32_t wide_character(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;
    if ((byte[0] & 0xF0) != 0xE0 || (byte[1] & 0xC0) != 0x80 || (byte[2] & 0xC0) != 0x80)
        return 0;
    return (byte[0] & 0x0F) << 12 | (byte[1] & 0x3F) << 6 | (byte[2] & 0x3F);
}

static bool is_common_japanese(int32_t c)
{
    return (c >= 0x4E00 && c <= 0x9FFF) || (c >= 0x3041 && c <= 0x3096) ||
           (c >= 0x30A1 && c <= 0x30FA) || c == 0x30FC;
}

static bool is_unspaced(int32_t c)
{
    return (c >= 0x3005 && c <= 0x9FFF) || (c >= 0x20000 && c <= 0x3FFFF) ||
           (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x0E00 && c <= 0x0EFF) ||
           (c >= 0x1000 && c <= 0x109F) || (c >= 0x1780 && c <= 0x17FF);
}

mw_letter_kind mw_kind_beyond_ascii(const char *text)
{
    if (is_common_japanese(wide_character(text)))
        return MW_LETTER_UNSPACED;
    int32_t c;
    utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)mw_letter_length(text), &c);
    const utf8proc_category_t category = utf8proc_category(c);
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO)
        return MW_LETTER_NONE;
    return is_unspaced(c) ? MW_LETTER_UNSPACED : MW_LETTER_SPACED;
}

/* The length of a character that NFKC leaves alone, unless a mark follows; 0 for any other. */
static size_t plain_length(const char *text)
{
    if ((unsigned char)*text < 0x80)
        return 1;
    const int32_t c = wide_character(text);
    return is_common_japanese(c) || c == 0x3001 || c == 0x3002 ? 3 : 0;
}

static mw_status fold(mw_run *run, const char *text, size_t length, mw_normalised *out)
{
    utf8proc_ssize_t count = utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)length,
                                                out->characters, MW_LONGEST_NORMALISED, FOLDING);
    if (count >= 0)
        count = utf8proc_reencode(out->characters, count, FOLDING);
    if (count < 0)
        return mw_fail(run, MW_BAD_DATA, "the text \"%.*s\" is not UTF-8. Convert it",
                       (int)MW_MIN(length, 100), text);
    memcpy(out->text + out->length, out->characters, (size_t)count);
    out->length += (size_t)count;
    return MW_OK;
}

static char lower_ascii(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + 'a' - 'A' : c);
}

static void tidy_spaces(mw_normalised *out)
{
    size_t length = 0;
    for (const char *at = out->text; *at;) {
        if ((unsigned char)*at > ' ') {
            out->text[length++] = *at++;
            continue;
        }
        bool has_break = false;
        for (; *at && (unsigned char)*at <= ' '; at++)
            has_break |= *at == '\n';
        const bool joins = has_break && length >= 3 && is_unspaced(wide_character(at)) &&
                           wide_character(out->text + length - 3) >= 0x3001;
        if (length > 0 && *at && !joins)
            out->text[length++] = ' ';
    }
    out->text[out->length = length] = '\0';
}

/* Lowers the case, in a loop that becomes vector code. True if no more is needed: the sentence is
 * printable ASCII, with single spaces within it. */
static bool lower_plain_ascii(mw_sentence sentence, char *restrict out)
{
    const char *text = sentence.text;
    if (sentence.length == 0)
        return false;
    unsigned char is_odd = (text[0] == ' ') | (text[sentence.length - 1] == ' ');
    for (size_t i = 0; i < sentence.length; i++) {
        out[i] = lower_ascii(text[i]);
        is_odd |= (signed char)text[i] < ' ';
    }
    for (size_t i = 1; i < sentence.length; i++)
        is_odd |= (text[i - 1] == ' ') & (text[i] == ' ');
    out[sentence.length] = '\0';
    return !is_odd;
}

/* utf8proc is slow, so it gets only the stretches that need it, with the character before them. */
mw_status mw_normalise(mw_run *run, mw_sentence sentence, mw_normalised *out)
{
    const char *at = sentence.text, *end = at + sentence.length;
    out->has_unspaced = false;
    out->length = sentence.length;
    if (lower_plain_ascii(sentence, out->text))
        return MW_OK;
    out->length = 0;
    while (at < end) {
        const size_t length = plain_length(at);
        const char *next = at + length;
        while (next < end && plain_length(next) == 0)
            next++;
        if (next != at + length) {
            MW_TRY(fold(run, at, (size_t)(next - at), out));
        } else {
            for (; at < next; at++)
                out->text[out->length++] = lower_ascii(*at);
        }
        at = next;
    }
    out->text[out->length] = '\0';
    tidy_spaces(out);
    for (at = out->text; *at && !out->has_unspaced; at += mw_letter_length(at))
        out->has_unspaced = mw_kind_of_letter(at) == MW_LETTER_UNSPACED;
    return MW_OK;
}
