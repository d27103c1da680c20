/* Rows of two labels and an optional weight. They differ from other tables in their comments, and
 * in that a header of words stands over columns of words. */
#pragma once

#include "io/read/sample.h"

/* mw_rows_to_table, unless the method takes graphs and the rows are such a list. The
 * two ends of a plain list share their levels, so that a method can take their codes for vertices.
 */
mw_status mw_rows_to_table_or_edges(const mw_rows *rows, mw_data *data);

/* Whether row `top` of the sample, which was taken from `rows`, names the columns. Fails if it
 * could as well be an edge. */
mw_status mw_is_edge_header(const mw_rows *rows, const mw_sample *sample, size_t top,
                            bool *is_header);

/* Rows without their comments, and with networkx's {'weight': 2} as a third cell. */
typedef struct mw_edge_rows {
    mw_rows rows;
    const mw_rows *source;
    bool has_hashtags;    /* labels may start with #, so that only "# " starts a comment */
    size_t doubtful_line; /* of the first comment among the edges that looks like an edge itself */
} mw_edge_rows;

mw_edge_rows mw_edge_rows_of(const mw_rows *source, bool has_hashtags);

/* Whether the cell starts with # or %, and is no spreadsheet's error such as #N/A. */
bool mw_starts_like_comment(const mw_cell *cell);
