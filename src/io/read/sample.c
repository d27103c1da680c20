#include "io/read/sample.h"

#include "io/read/spelling.h"

#include <string.h>

enum { ENOUGH_CELLS = 50000, FEWEST_ROWS = 8 };

#define SAMPLE_NEW(sample, pointer, count)                                                         \
    MW_ASSIGN_OR_RETURN(                                                                           \
        pointer, mw_allocate((sample)->run, &(sample)->memory, count, sizeof *(pointer), false))

static mw_sample_cell describe(mw_sample *sample, const mw_cell *cell, char *text)
{
    if (cell->kind == MW_STORED_NUMBER) {
        mw_format_number(cell->number, text);
        return (mw_sample_cell){text, cell->number, MW_CONTENT_NUMBER};
    }
    if (cell->length == 0)
        return (mw_sample_cell){.text = ""};
    *(char *)mempcpy(text, cell->text, cell->length) = '\0';
    if (mw_means_missing(text, cell->length))
        return (mw_sample_cell){.text = text, .content = MW_CONTENT_GAP};
    const mw_loose_number number = mw_read_loosely(text, cell->length);
    sample->n_showing[MW_POINT] += number.fits == MW_FITS_POINT;
    sample->n_showing[MW_COMMA] += number.fits == MW_FITS_COMMA;
    return (mw_sample_cell){text, number.value[number.fits == MW_FITS_COMMA],
                            number.fits ? MW_CONTENT_NUMBER : MW_CONTENT_WORD};
}

static size_t room_for(const mw_cell *cell)
{
    return cell->kind == MW_STORED_NUMBER ? MW_NUMBER_TEXT_SIZE : (size_t)cell->length + 1;
}

static mw_status copy_row(mw_sample *sample, const mw_row *row, size_t extent)
{
    size_t size = 0;
    for (size_t i = 0; i < row->count; i++)
        size += room_for(&row->cells[i]);
    char *text;
    mw_cell *cells;
    mw_sample_cell *described;
    SAMPLE_NEW(sample, text, size);
    SAMPLE_NEW(sample, cells, row->count);
    SAMPLE_NEW(sample, described, row->count);
    size_t n_filled = 0;
    for (size_t i = 0; i < row->count; i++) {
        cells[i] = row->cells[i];
        described[i] = describe(sample, &cells[i], text);
        if (cells[i].kind != MW_STORED_NUMBER)
            cells[i].text = described[i].text;
        text += room_for(&cells[i]);
        if (cells[i].length > 0 && n_filled++ == 0)
            sample->left = MW_MIN(sample->left, i);
    }
    sample->rows[sample->n_rows++] =
        (mw_sample_row){{cells, row->count, row->line, 0}, described, extent, n_filled};
    sample->n_cells += row->count;
    return MW_OK;
}

static mw_status take(mw_row_sink *sink, const mw_row *row)
{
    mw_sample *sample = (mw_sample *)sink;
    const size_t extent = mw_row_extent(row);
    if (extent == 0 || row->line <= sample->skipped_lines)
        return MW_OK;
    const bool is_full = sample->n_rows == MW_SAMPLE_ROWS ||
                         (sample->n_rows >= FEWEST_ROWS && sample->n_cells >= ENOUGH_CELLS);
    sink->is_satisfied = is_full && extent != sample->latest_extent + 1;
    if (sink->is_satisfied)
        return MW_OK;
    sample->latest_extent = extent;
    sample->width = MW_MAX(sample->width, extent);
    return is_full ? MW_OK : copy_row(sample, row, extent);
}

mw_status mw_take_sample(const mw_rows *rows, mw_sample *sample)
{
    sample->sink.take = take;
    sample->run = rows->reader->run;

    sample->left = SIZE_MAX;
    MW_TRY(rows->scan(rows, &sample->sink));
    if (sample->n_rows == 0)
        return mw_fail_in_file(rows->reader, "it is empty%s",
                               sample->skipped_lines ? " from the line that --header names"
                                                     : ". Check that it is the right file");
    return MW_OK;
}
