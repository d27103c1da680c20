/* The terminal: safe printing, the progress line, and Ctrl-C. */
#pragma once

#include "manyway/host.h"

#include <stdio.h>

/* Prints users' text with its control characters spelt out, so that it cannot steer a terminal. */
void print_safely(FILE *stream, const char *text);

/* Prints a paragraph that starts in column `indent`, breaking lines at spaces. */
void print_wrapped(FILE *stream, int indent, const char *text);

/* Prints the error, if there is one, and gives the exit status. */
int conclude(mw_status status, const mw_error *error);

typedef struct progress_line {
    bool is_shown;
    const char *stage;
    double started, stage_started, last_share;
} progress_line;

/* A host that answers to Ctrl-C and, unless `quiet`, draws `line` on a terminal's stderr. */
mw_host open_terminal_host(progress_line *line, bool quiet);
void clear_progress(progress_line *line);
