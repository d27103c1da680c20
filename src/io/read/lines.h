/* A file as valid UTF-8 without NULs or a byte-order mark, through a window that slides along it.
 */
#pragma once

#include "io/read/reader.h"

/* Bytes after the window's end that may be read. The first is a newline. */
enum { MW_TEXT_PADDING = 16 };

typedef struct mw_text {
    mw_reader *reader;
    char *at, *end; /* the unread text in the window, which its reader may overwrite */
    bool is_last;   /* nothing follows `end` */
    size_t line;    /* the number of lines before `at`, which whoever moves `at` keeps up */

    char *window;
    size_t capacity;
    void *decoder; /* NULL for UTF-8 */
    char *raw;     /* bytes on their way to the window */
    size_t n_raw;
    bool is_stuck; /* at bytes that are not text */
} mw_text;

/* Starts at the top of the file, with an empty window. May be called again for another pass. */
mw_status mw_text_open(mw_reader *reader, mw_text *text);

/* Gives back the window's memory. */
void mw_text_close(mw_text *text);

/* Moves the unread text to the window's start, and adds at least as much again unless the file
 * ends. */
mw_status mw_text_extend(mw_text *text);

/* The next line, ended by a NUL in place of its LF, CR LF or CR, or NULL after the last. It lasts
 * until the next call, and text->line is its number. `length` may be NULL. */
mw_status mw_text_next_line(mw_text *text, char **line, size_t *length);

size_t mw_count_line_ends(const char *at, const char *end);
