#include "io/read/record.h"

#include <endian.h>
#include <string.h>

static const uint64_t EACH_BYTE = 0x0101010101010101U;

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool separates(char c, char separator)
{
    return c == separator || (c == '\t' && separator == ' ');
}

static inline const char *skip_blanks(const char *at, char separator)
{
    while (*at == ' ' || (*at == '\t' && separator != '\t'))
        at++;
    return at;
}

/* Looks at eight bytes at once for the separator or a control character. The newline after the
 * window stops it. */
static inline const char *find_field_end(const char *at, char separator)
{
    for (;;) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word);
        const uint64_t difference = word ^ (EACH_BYTE * (unsigned char)separator);
        const uint64_t hits =
            (((difference - EACH_BYTE) & ~difference) | ((word - EACH_BYTE * ('\r' + 1)) & ~word)) &
            (EACH_BYTE << 7U);
        if (!hits) {
            at += sizeof word;
            continue;
        }
        at += __builtin_ctzll(hits) / 8;
        if (separates(*at, separator) || is_line_end(*at))
            return at;
        at++;
    }
}

/* Gives the field's end, or NULL with an outcome. A field such as `"5" pipe` is not quoted. */
static const char *take_quoted(const mw_text *text, const char *open, mw_record *record,
                               mw_cell *cell)
{
    const char *close = memchr(open + 1, '"', (size_t)(text->end - open - 1));
    while (close && close[1] == '"') {
        record->has_doubled_quotes = true;
        close = memchr(close + 2, '"', (size_t)(text->end - close - 2));
    }
    if (!close) {
        const bool may_close = !text->is_last && text->end - open <= MW_MAX_FIELD_BYTES;
        record->outcome = may_close ? MW_RECORD_CUT : MW_RECORD_OPEN_QUOTE;
        return NULL;
    }
    const size_t n_lines = mw_count_line_ends(open, close);
    const char *after =
        record->separator == ' ' ? close + 1 : skip_blanks(close + 1, record->separator);
    if (separates(*after, record->separator) || is_line_end(*after)) {
        record->n_inner_lines += n_lines;
        *cell = mw_trimmed_cell(open + 1, close, MW_STORED_QUOTED);
        return after;
    }
    if (n_lines > 0) {
        record->outcome = MW_RECORD_OPEN_QUOTE;
        return NULL;
    }
    after = find_field_end(after, record->separator);
    *cell = mw_trimmed_cell(open, after, MW_STORED_BARE);
    return after;
}

static inline const char *take_field(const mw_text *text, const char *at, mw_record *record,
                                     char separator, mw_cell *cell)
{
    if ((unsigned char)*at <= '"') {
        at = skip_blanks(at, separator);
        if (*at == '"')
            return take_quoted(text, at, record, cell);
    }
    const char *end = find_field_end(at, separator);
    if (end > at && (unsigned char)end[-1] <= ' ')
        *cell = mw_trimmed_cell(at, end, MW_STORED_BARE);
    else
        *cell = (mw_cell){.text = at, .length = (uint32_t)(end - at)};
    return end;
}

static mw_record_outcome judge(const mw_text *text, const char *start, const char *end,
                               const mw_record *record)
{
    if (end - start > MW_MAX_FIELD_BYTES)
        for (size_t i = 0; i < record->count; i++)
            if (record->cells[i].length > MW_MAX_FIELD_BYTES)
                return MW_RECORD_LONG_FIELD;
    return end + 1 >= text->end && !text->is_last ? MW_RECORD_CUT : MW_RECORD_WHOLE;
}

mw_status mw_split_record(const mw_text *text, const char *at, mw_record *record)
{
    const char *const start = at;
    const char separator = record->separator;
    size_t count = 0;
    record->n_inner_lines = 0;
    record->has_doubled_quotes = false;
    for (;; at++) {
        if (count == record->capacity) {
            record->outcome = MW_RECORD_TOO_WIDE;
            if (count == MW_MAX_COLUMNS)
                return MW_OK;
            record->capacity = MW_MIN(2 * count + 64, (size_t)MW_MAX_COLUMNS);
            MW_RESIZE(text->reader->run, record->cells, record->capacity);
        }
        at = take_field(text, at, record, separator, &record->cells[count++]);
        if (!at)
            return MW_OK;
        if (is_line_end(*at) || (separator == ' ' && is_line_end(*skip_blanks(at, separator))))
            break;
    }
    at = skip_blanks(at, separator);
    record->count = count;
    record->outcome = judge(text, start, at, record);
    record->next = MW_MIN(at + 1 + (at[0] == '\r' && at[1] == '\n'), text->end);
    return MW_OK;
}
