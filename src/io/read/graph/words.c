#include "io/read/graph/words.h"

#include "core/edges.h"
#include "core/memory.h"
#include "io/read/number.h"

#include <math.h>
#include <string.h>

/* Roughly what a method and its result hold for a vertex, even one that the file never mentions. */
enum { BYTES_A_VERTEX = 200 };

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

mw_status mw_open_words(mw_reader *reader, char comment, mw_words *words)
{
    *words = (mw_words){.reader = reader, .comment = comment};
    return mw_text_open(reader, &words->text);
}

mw_status mw_next_line(mw_words *words)
{
    do
        MW_TRY(mw_text_next_line(&words->text, &words->at, NULL));
    while (mw_has_word(words) && *words->at == words->comment);
    return MW_OK;
}

mw_status mw_next_filled_line(mw_words *words)
{
    do
        MW_TRY(mw_next_line(words));
    while (words->at && !mw_has_word(words));
    return MW_OK;
}

bool mw_has_word(mw_words *words)
{
    while (words->at && is_blank(*words->at))
        words->at++;
    return words->at && *words->at;
}

char *mw_take_word(mw_words *words)
{
    if (!mw_has_word(words))
        return words->at ? words->at : (char *)"";
    char *word = words->at;
    char *end = *word == '"' ? strchr(word + 1, '"') : NULL;
    if (end)
        word++;
    else
        for (end = word; *end && !is_blank(*end);)
            end++;
    words->at = end + (*end != '\0');
    *end = '\0';
    return word;
}

mw_status mw_take_count(mw_words *words, const char *what, size_t least, size_t most, size_t *count)
{
    const char *word = mw_take_word(words);
    const char *end = word;
    size_t value = 0;
    for (; *end >= '0' && *end <= '9' && value <= most; end++)
        value = 10 * value + (size_t)(*end - '0');
    *count = value;
    if (!*word)
        return mw_fail_at_words(words, "the line ends where %s should be. Complete it", what);
    if (*end || value < least || value > most)
        return mw_fail_at_words(words, "\"%.100s\" should be %s, a whole number from %zu to %zu",
                                word, what, least, most);
    return MW_OK;
}

mw_status mw_take_vertex(mw_words *words, size_t n, int32_t *vertex)
{
    size_t number = 0;
    MW_TRY(mw_take_count(words, "a vertex", 1, n, &number));
    *vertex = (int32_t)number - 1;
    return MW_OK;
}

mw_status mw_take_vertex_count(mw_words *words, size_t *n)
{
    MW_TRY(mw_take_count(words, "the number of vertices", 0, MW_MAX_VERTICES, n));
    return mw_check_memory(words->reader->run, (double)*n * BYTES_A_VERTEX,
                           "%s, with %zu vertices,", words->reader->name, *n);
}

mw_status mw_parse_weight(mw_reader *reader, size_t line, const char *word, double *weight)
{
    if (!mw_scan_number(word, strlen(word), '.', weight) || !isfinite(*weight))
        return mw_fail_at_line(
            reader, line,
            "the weight \"%.100s\" is not a finite number. Correct it, or remove "
            "the edge",
            word);
    if (*weight < 0.0 && (reader->forms & MW_TAKES_GRAPH))
        return mw_fail_at_line(reader, line,
                               "the weight %.100s is negative, and must be 0 or more. Correct it, "
                               "or remove the edge",
                               word);
    return MW_OK;
}

mw_status mw_take_weight(mw_words *words, double *weight)
{
    if (!mw_has_word(words))
        return mw_fail_at_words(words, "the line ends where a weight should be. Complete it");
    return mw_parse_weight(words->reader, words->text.line, mw_take_word(words), weight);
}

const char *mw_head_past_comments(const mw_reader *reader, char comment)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *at = reader->head;
    if (mw_head_starts_with(reader, byte_order_mark))
        at += strlen(byte_order_mark);
    for (at += strspn(at, " \t\r\n"); *at && *at == comment; at += strspn(at, " \t\r\n"))
        at += strcspn(at, "\r\n");
    return at;
}
