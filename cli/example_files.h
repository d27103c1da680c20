/* The example data, which tools/embed_examples.py builds into the command. */
#pragma once

#include <stddef.h>

typedef struct example_file {
    const char *name;           /* below examples/ */
    const char *const *methods; /* whose help or manual page uses it, ending with NULL */
    const char *begin, *end;
} example_file;

/* Ending with one that has no name. */
extern const example_file example_files[];
