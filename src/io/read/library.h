/* Libraries that would slow the start of every run are loaded only for a file that needs them. */
#pragma once

#include "io/read/reader.h"

/* With a list macro of function names: a struct's members, and the names to load into it. */
#define MW_FUNCTION_MEMBER(name) __typeof__(name) *(name);
#define MW_FUNCTION_NAME(name) #name,

/* Fills `functions`, a struct of pointers in the order of `names`, or else leaves the cause to
 * dlerror(). The library stays loaded. */
bool mw_find_functions(const char *file_name, mw_labels names, void *functions);

/* The same, for a file format. */
mw_status mw_load_library(mw_reader *reader, const char *file_name, mw_labels names,
                          void *functions);
