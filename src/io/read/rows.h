/* Rows of cells, as delimited text and worksheets give them, and the table that they make. */
#pragma once

#include "io/read/reader.h"

typedef enum mw_storage { MW_STORED_BARE, MW_STORED_QUOTED, MW_STORED_NUMBER } mw_storage;

typedef struct mw_cell {
    union {
        const char *text; /* trimmed, and not ended by a NUL */
        double number;    /* that the file stores as one */
    };
    uint32_t length; /* 0 only for an empty cell */
    mw_storage kind;
} mw_cell;

typedef struct mw_row {
    const mw_cell *cells;
    size_t count;
    size_t line;
    double share_read; /* of the file, roughly */
} mw_row;

typedef struct mw_row_sink {
    mw_status (*take)(struct mw_row_sink *sink, const mw_row *row);
    bool is_satisfied; /* it wants no more rows */
} mw_row_sink;

typedef struct mw_rows {
    /* Hands each row to the sink, from the top. Is called two or three times. */
    mw_status (*scan)(const struct mw_rows *rows, mw_row_sink *sink);
    mw_reader *reader;
    char separator; /* 0 for a worksheet, whose rows may differ in length */
} mw_rows;

/* Finds the header, and gives each column its type. */
mw_status mw_rows_to_table(const mw_rows *rows, mw_data *data);

/* The number of cells up to the last that is not empty. */
static inline size_t mw_row_extent(const mw_row *row)
{
    size_t extent = row->count;
    while (extent > 0 && row->cells[extent - 1].length == 0)
        extent--;
    return extent;
}

static inline mw_cell mw_trimmed_cell(const char *at, const char *end, mw_storage kind)
{
    while (at < end && (*at == ' ' || (*at >= '\t' && *at <= '\r')))
        at++;
    while (at < end && (end[-1] == ' ' || (end[-1] >= '\t' && end[-1] <= '\r')))
        end--;
    return (mw_cell){.text = at, .length = (uint32_t)(end - at), .kind = kind};
}
