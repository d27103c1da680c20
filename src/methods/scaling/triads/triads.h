/* One-mode three-way tables: a number for triples of objects from one set. They come as a long
 * table, a row for each person, two columns of labels and then a column for each object, or a cubic
 * array. */
#pragma once

#include "core/tensor.h"

enum { MW_TRIAD_WAYS = 3 };

typedef struct mw_triad_rules {
    bool takes_pairs; /* two ways will do, also as a square matrix */
    bool counts;      /* values are frequencies: none is negative or missing, and repeats add up */
} mw_triad_rules;

typedef struct mw_triad {
    int32_t object[MW_TRIAD_WAYS]; /* the last is 0 if there are two ways */
    double value;
} mw_triad;

typedef struct mw_triads {
    int n_ways;
    const char *way_names[MW_TRIAD_WAYS];
    size_t n_objects;
    mw_mode objects; /* sorted */
    size_t n_cells;
    /* Those that the input lists, each once, in row-major order. Finite, or NaN where missing. */
    mw_triad *cells;
    bool is_tally; /* each row was a person, so the values are counts and other cells are zero */
} mw_triads;

/* Records the roles in the result. The method takes MW_TAKES_ARRAY, and may take --weights. */
mw_status mw_read_triads(mw_run *run, const mw_data *data, const mw_triad_rules *rules,
                         mw_triads *triads);

/* The labels that only one way uses, which may be others' spelt differently; NULL if none. */
mw_status mw_name_lone_objects(mw_run *run, const mw_triads *triads, const char **listed);
mw_status mw_warn_of_lone_objects(mw_run *run, const char *listed);

/* For qsort: row-major order. */
int mw_compare_triads(const void *a, const void *b);
