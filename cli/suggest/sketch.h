/* What each column of a table looks like. */
#pragma once

#include "core/frame.h"

typedef struct sketch {
    const mw_column *column;
    bool is_numeric, is_whole, is_binary;
    bool is_prose; /* sentences, and not labels */
    double low, high;
    mw_factor values; /* of a column of fractions, only those in its first rows */
    size_t n_values;  /* for fractions, scaled up to all rows unless they are few */
} sketch;

typedef struct table_sketch {
    const mw_data *data;
    size_t n_rows, count;
    sketch *columns; /* without the row labels, a survey weight and empty columns */
    const mw_column *id, *weight;
} table_sketch;

mw_status sketch_table(mw_run *run, const mw_data *data, table_sketch *table);

/* Whether the column's name contains one of these words, which are separated by bars. */
bool is_named(const sketch *column, const char *words);

/* Whether its values repeat, and are labels, whole numbers or a few fractions. */
bool can_be_mode(const table_sketch *table, const sketch *column);

/* Whole or half numbers on a scale of three to eleven points or so. */
bool is_on_short_scale(const sketch *column);

/* The share of one column's values that the other has too, whichever share is larger. */
mw_status measure_overlap(mw_run *run, const sketch *a, const sketch *b, double *overlap);

/* How many different rows these columns have. */
mw_status count_combinations(mw_run *run, const table_sketch *table, const sketch *const *columns,
                             size_t count, size_t *n_combinations);
