/* A copy of a file's first rows, empty ones left out, from which its layout is decided. */
#pragma once

#include "io/read/rows.h"

enum { MW_SAMPLE_ROWS = 200 };

typedef enum mw_content {
    MW_CONTENT_NOTHING,
    MW_CONTENT_GAP,
    MW_CONTENT_NUMBER,
    MW_CONTENT_WORD
} mw_content;

typedef struct mw_sample_cell {
    const char *text;
    double number;
    mw_content content;
} mw_sample_cell;

typedef struct mw_sample_row {
    mw_row row; /* whose texts end with a NUL */
    const mw_sample_cell *cells;
    size_t extent, n_filled;
} mw_sample_row;

typedef struct mw_sample {
    mw_row_sink sink;
    mw_run *run;

    mw_arena memory; /* the caller's to rewind */
    size_t skipped_lines;
    mw_sample_row rows[MW_SAMPLE_ROWS];
    size_t n_rows, n_cells;
    size_t left;                 /* the first column in use */
    size_t width, latest_extent; /* also of the rest of a triangle that is still growing */
    size_t n_showing[2];         /* numbers that show each decimal mark */
} mw_sample;

/* Fills a sample that is zeroed but for `skipped_lines`. */
mw_status mw_take_sample(const mw_rows *rows, mw_sample *sample);

/* Empty beyond the row's end. */
static inline mw_sample_cell mw_sample_at(const mw_sample *sample, size_t row, size_t column)
{
    const mw_sample_row *found = &sample->rows[row];
    return column < found->extent ? found->cells[column] : (mw_sample_cell){.text = ""};
}
