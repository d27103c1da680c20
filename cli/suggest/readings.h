/* The ways in which a file can be read, judged from its shape, its types and its columns' names. */
#pragma once

#include "core/run.h"
#include "sketch.h"

/* What stands for a {name} in a use; NULL if the file has no such thing. */
typedef struct reading {
    const char *description; /* NULL if the file cannot be read so */
    bool is_a_long_shot;     /* it is listed after the others */
    mw_labels layout;
    const char *id, *item, *target, *group, *text, *count, *columns, *time;
    const char *scaling; /* the flag for columns in unlike units */
} reading;

typedef struct readings {
    reading of[MW_N_HOLDINGS];
    const char *weight; /* a column that looks like a survey weight */
} readings;

/* `target` may name the column to predict. The run must have begun a result. */
mw_status find_readings(mw_run *run, const mw_data *data, const char *target, readings *found);

/* The rest is shared by the files that look for readings. */

/* Describes a reading, and then fills in `roles`. */
mw_status add_reading(mw_run *run, readings *found, mw_holding holding, reading roles,
                      const char *format, ...) MW_PRINTF(5);

/* The words of a command line, up to a NULL. */
mw_status list_words(mw_run *run, mw_labels *words, ...) __attribute__((sentinel));

/* As an option takes them, with commas between. */
mw_status list_columns(mw_run *run, const sketch *const *columns, size_t count, const char **list);

/* Tables with a row for each cell, pair or rating. `is_long` says that it is one. */
mw_status find_long_readings(mw_run *run, const table_sketch *all, readings *found, bool *is_long);

/* Tables with a row for each case. `target` may be NULL. */
mw_status find_wide_readings(mw_run *run, const table_sketch *all, const sketch *target,
                             readings *found);
