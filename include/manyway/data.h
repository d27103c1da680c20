/* The data that methods take. All of it is borrowed and left unchanged. Text is UTF-8. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MW_MAX_MODES = 8, MW_MISSING_CODE = -1 };

typedef struct mw_labels {
    size_t count;
    const char *const *text;
} mw_labels;

typedef enum mw_value_kind {
    MW_VALUE_NONE,
    MW_VALUE_FLAG,
    MW_VALUE_INTEGER,
    MW_VALUE_NUMBER,
    MW_VALUE_TEXT,
} mw_value_kind;

typedef struct mw_value {
    const char *name;
    mw_value_kind kind;
    double number; /* of a flag, an integer or a number */
    const char *text;
} mw_value;

typedef struct mw_values {
    size_t count;
    const mw_value *item;
} mw_values;

/* A numeric column has `numbers`, and a text column has `codes`. A numeric column may have both, so
 * that labels such as 007 keep their spelling when the column is given the role of a label. */
typedef struct mw_column {
    const char *name;      /* "" if unnamed */
    const double *numbers; /* NaN is missing */
    ptrdiff_t stride;      /* from one row's number to the next: 1 when contiguous */
    const int32_t *codes;  /* indices into `levels`, or MW_MISSING_CODE */
    mw_labels levels;
    /* Optional: a reader's message, such as about a stray word, with which a run stops if it uses
     * the cells as numbers or relies on their order. They may still serve as labels. */
    const char *doubt;
} mw_column;

typedef struct mw_table {
    size_t n_rows, n_columns;
    const mw_column *columns;
    mw_labels row_names;   /* optional: a data frame's index */
    const uint32_t *lines; /* optional: each row's line in its file, for messages */
} mw_table;

typedef struct mw_array {
    int n_modes;
    size_t extent[MW_MAX_MODES];
    ptrdiff_t stride[MW_MAX_MODES];       /* in elements */
    const double *values;                 /* NaN is missing */
    const char *mode_names[MW_MAX_MODES]; /* optional */
    mw_labels labels[MW_MAX_MODES];       /* optional */
} mw_array;

/* Compressed rows; an absent cell is zero. */
typedef struct mw_sparse {
    size_t n_rows, n_columns;
    const int64_t *row_start; /* n_rows + 1 */
    const int32_t *column;
    const double *values;
    mw_labels row_names, column_names; /* optional */
    const double *target;              /* optional: a response for each row */
} mw_sparse;

/* Edges as given, loops and repeats included. */
typedef struct mw_graph {
    size_t n_vertices, n_edges;
    const int32_t *from, *to;
    const double *weights; /* optional */
    mw_labels labels;      /* optional */
    bool directed;
} mw_graph;

typedef enum mw_data_kind { MW_TABLE, MW_ARRAY, MW_SPARSE, MW_GRAPH } mw_data_kind;

typedef struct mw_data {
    mw_data_kind kind;
    const char *source; /* optional: the file's name, for messages */
    union {
        mw_table table;
        mw_array array;
        mw_sparse sparse;
        mw_graph graph;
    };
    mw_labels warnings; /* from reading; a result repeats them */
    mw_values settings; /* optional: how it was read; a result lists them among its options */
} mw_data;
