/* Where a table's header and data lie among a file's rows. */
#pragma once

#include "io/read/sample.h"

typedef struct mw_layout {
    size_t header, n_header_rows; /* among the sample's rows */
    size_t first_data;            /* likewise */
    bool is_triangle;             /* so rows may be short */

    size_t n_columns;
    const char **names;   /* "" where there is none */
    size_t fewest_fields; /* that a row must have */
} mw_layout;

/* Takes the sample, and finds the layout in it or follows --header. */
mw_status mw_find_layout(const mw_rows *rows, mw_sample *sample, mw_layout *layout);

/* Reads the names from the header rows, joining further rows where names repeat. */
mw_status mw_read_column_names(const mw_rows *rows, const mw_sample *sample, mw_layout *layout);

/* Whether the layout's header rows give two columns the same name. */
mw_status mw_names_repeat(const mw_sample *sample, const mw_layout *layout, bool *repeat);
