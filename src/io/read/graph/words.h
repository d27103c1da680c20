/* The words of a line in a graph file, and the numbers that they stand for. */
#pragma once

#include "io/read/lines.h"

typedef struct mw_words {
    mw_reader *reader;
    mw_text text;
    char *at;     /* the rest of the current line; NULL after the last line */
    char comment; /* what starts a line to be passed over */
} mw_words;

mw_status mw_open_words(mw_reader *reader, char comment, mw_words *words);

/* Moves to the next line that is no comment, or to the next that is not empty either. */
mw_status mw_next_line(mw_words *words);
mw_status mw_next_filled_line(mw_words *words);

/* Whether the line has another word. */
bool mw_has_word(mw_words *words);

/* The next word, without any double quotes around it, or "". It lasts as long as the line. */
char *mw_take_word(mw_words *words);

/* Takes a whole number from `least` to `most`; `what` names it in the message, as "a vertex". */
mw_status mw_take_count(mw_words *words, const char *what, size_t least, size_t most,
                        size_t *count);

/* Takes a vertex from 1 to `n`, and numbers it from 0. */
mw_status mw_take_vertex(mw_words *words, size_t n, int32_t *vertex);

/* Takes the number of vertices, unless they could not be held. */
mw_status mw_take_vertex_count(mw_words *words, size_t *n);

/* A finite number, which for a method that takes graphs must not be negative. */
mw_status mw_parse_weight(mw_reader *reader, size_t line, const char *word, double *weight);
mw_status mw_take_weight(mw_words *words, double *weight);

/* The head of the file from its first word on, past lines that start with `comment`. */
const char *mw_head_past_comments(const mw_reader *reader, char comment);

#define mw_fail_at_words(words, ...)                                                               \
    mw_fail_at_line((words)->reader, (words)->text.line, __VA_ARGS__)
