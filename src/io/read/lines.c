#include "io/read/lines.h"

#include "io/read/source.h"

#include <errno.h>
#include <glib.h>
#include <iconv.h>
#include <string.h>

/* A piece fits the processor's cache. No encoding takes more than 4 bytes of UTF-8 for one. */
enum { PIECE_SIZE = 1 << 16, MOST_GROWTH = 4, LONGEST_CHARACTER = 8 };

static void close_decoder(void *decoder)
{
    iconv_close(decoder);
}

/* NULL for UTF-8. A byte-order mark overrules --encoding. */
static const char *choose_encoding(const mw_reader *reader, size_t *mark_size)
{
    static const struct {
        const char *mark;
        size_t size;
        const char *encoding;
    } marks[] = {
        {"\xEF\xBB\xBF", 3, NULL},       {"\xFF\xFE\0\0", 4, "UTF-32LE"},
        {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
        {"\xFE\xFF", 2, "UTF-16BE"},
    };
    for (size_t i = 0; i < MW_COUNT(marks); i++) {
        *mark_size = marks[i].size;
        if (reader->head_size >= *mark_size && memcmp(reader->head, marks[i].mark, *mark_size) == 0)
            return marks[i].encoding;
    }
    *mark_size = 0;
    return reader->file->encoding;
}

mw_status mw_text_open(mw_reader *reader, mw_text *text)
{
    *text = (mw_text){.reader = reader};
    size_t mark_size = 0;
    const char *encoding = choose_encoding(reader, &mark_size);
    mw_reader_note(reader, "encoding", encoding ? encoding : "UTF-8");
    if (encoding) {
        text->decoder = iconv_open("UTF-8", encoding);
        if ((intptr_t)text->decoder == -1)
            return mw_fail(reader->run, MW_BAD_USAGE,
                           "--encoding %s is unknown. Try cp1252 (Western Windows) or cp932 "
                           "(Japanese Windows); `iconv -l` lists all",
                           encoding);
        MW_TRY(mw_source_defer(reader, close_decoder, text->decoder));
    }
    MW_NEW_UNSET(reader->run, text->raw, PIECE_SIZE);
    MW_NEW(reader->run, text->window, MW_TEXT_PADDING);
    text->at = text->end = text->window;
    *text->end = '\n';
    MW_TRY(mw_source_rewind(reader));
    return mw_source_read(reader, text->raw, mark_size, &mark_size);
}

void mw_text_close(mw_text *text)
{
    mw_release(text->reader->run, text->window);
    mw_release(text->reader->run, text->raw);
}

size_t mw_count_line_ends(const char *at, const char *end)
{
    size_t count = 0;
    for (; at < end; at++)
        count += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return count;
}

static mw_status fail_to_decode(const mw_text *text)
{
    const size_t line = text->line + mw_count_line_ends(text->at, text->end) + 1;
    if (text->raw[0] == '\0' && !text->decoder)
        return mw_fail_at_line(text->reader, line,
                               "there is a zero byte, so this is not text, or it is UTF-16 without "
                               "a byte-order mark. Save it as CSV, or pass --encoding utf-16le");
    size_t mark_size = 0;
    const char *encoding = choose_encoding(text->reader, &mark_size);
    return mw_fail_at_line(
        text->reader, line,
        "byte 0x%02X is not %s text. Name the file's encoding: --encoding cp1252 "
        "for Western Windows, --encoding cp932 for Japanese Windows",
        (unsigned char)text->raw[0], encoding ? encoding : "UTF-8");
}

static size_t count_valid_bytes(const char *bytes, size_t size)
{
    unsigned char unusual = 0; /* has its top bit set by a NUL or a byte outside ASCII */
    for (size_t i = 0; i < size; i++)
        unusual |= (unsigned char)(bytes[i] | (bytes[i] - 1));
    const char *end = bytes + size;
    if (unusual & 0x80U)
        g_utf8_validate_len(bytes, size, &end);
    return (size_t)(end - bytes);
}

/* Appends the text of one piece. A character that the piece cuts waits in `raw`. */
static mw_status add_piece(mw_text *text)
{
    if (text->is_stuck)
        return fail_to_decode(text);
    char *bytes = text->decoder ? text->raw : memcpy(text->end, text->raw, text->n_raw);
    size_t n_read = 0;
    MW_TRY(mw_source_read(text->reader, bytes + text->n_raw, PIECE_SIZE - text->n_raw, &n_read));
    size_t n_left = text->n_raw + n_read;
    const bool is_last = n_left < PIECE_SIZE;
    if (text->decoder) {
        char *out = text->end;
        size_t room = (size_t)PIECE_SIZE * MOST_GROWTH;
        iconv(text->decoder, &bytes, &n_left, &out, &room);
        text->end += count_valid_bytes(text->end, (size_t)(out - text->end));
        text->is_stuck = text->end != out;
    } else {
        const size_t n_valid = count_valid_bytes(bytes, n_left);
        text->end = bytes += n_valid;
        n_left -= n_valid;
    }
    memmove(text->raw, bytes, n_left);
    text->n_raw = n_left;
    text->is_stuck |= n_left >= (is_last ? 1 : LONGEST_CHARACTER);
    text->is_last = is_last && !text->is_stuck;
    return MW_OK;
}

mw_status mw_text_extend(mw_text *text)
{
    const size_t n_unread = (size_t)(text->end - text->at);
    if (n_unread > MW_MAX_LINE_BYTES)
        return mw_fail_at_line(text->reader, text->line + 1,
                               "the line is longer than the limit of %d MB. Check that this is a "
                               "text file with line breaks",
                               MW_MAX_LINE_BYTES >> 20);
    memmove(text->window, text->at, n_unread);
    const size_t needed = 2 * n_unread + (size_t)PIECE_SIZE * MOST_GROWTH + MW_TEXT_PADDING;
    if (needed > text->capacity) {
        text->capacity = needed + PIECE_SIZE;
        MW_RESIZE(text->reader->run, text->window, text->capacity);
    }
    text->at = text->window;
    text->end = text->window + n_unread;
    while (!text->is_last && (size_t)(text->end - text->at) <= 2 * n_unread)
        MW_TRY(add_piece(text));
    memset(text->end, 0, MW_TEXT_PADDING);
    *text->end = '\n';
    return MW_OK;
}

mw_status mw_text_next_line(mw_text *text, char **line, size_t *length)
{
    char *stop = text->at + strcspn(text->at, "\r\n");
    while (stop + 1 >= text->end && !text->is_last) {
        MW_TRY(mw_text_extend(text));
        stop = text->at + strcspn(text->at, "\r\n");
    }
    *line = text->at < text->end ? text->at : NULL;
    if (!*line)
        return MW_OK;
    if (length)
        *length = (size_t)(stop - text->at);
    text->at = MW_MIN(stop + 1 + (stop[0] == '\r' && stop[1] == '\n'), text->end);
    text->line++;
    *stop = '\0';
    return MW_OK;
}
