/* From the words of a command line to structs of options, by their rows. */
#pragma once

#include "core/run.h"

typedef struct option_group {
    const char *heading; /* in the help */
    const mw_option *rows;
    void *values;
} option_group;

/* An option that names a file of further data. */
typedef struct data_argument {
    const mw_option *row;
    void *values;
    const char *path;
} data_argument;

enum { MOST_OPERANDS = 2 };

typedef struct arguments {
    const char *operands[MOST_OPERANDS];
    size_t n_data;
    data_argument data[MW_MAX_OPTIONS];
} arguments;

typedef struct syntax {
    const char *command;
    const char *operands[MOST_OPERANDS]; /* their names, such as INPUT */
    const option_group *groups;          /* ending with one that has no rows */
    bool operands_are_optional;
} syntax;

bool asks_for_help(mw_labels words);

/* Gives the groups their defaults, and then what `words` say. */
mw_status parse_arguments(mw_run *run, const syntax *expected, mw_labels words, arguments *parsed);

/* The first operand, before it is known which options there are; NULL if there is none. */
const char *first_operand(mw_labels words, const option_group *known);

/* The command line, quoted so that a shell would run it again. Free it with g_free. */
char *quote_command(const char *command, mw_labels words);
