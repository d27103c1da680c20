#include "io/read/graph/edge_list.h"

#include <string.h>

typedef struct filter {
    mw_row_sink sink;
    mw_row_sink *next;
    mw_edge_rows *rows;
    size_t latest_extent; /* of the rows that were passed on */
} filter;

static bool starts_with(const mw_cell *cell, char c)
{
    return cell->kind == MW_STORED_BARE && cell->length > 0 && cell->text[0] == c;
}

bool mw_starts_like_comment(const mw_cell *cell)
{
    if (!starts_with(cell, '#'))
        return starts_with(cell, '%');
    static const char *const sheet_errors[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                               "#NAME?", "#NUM!",   "#NULL!"};
    for (size_t i = 0; i < MW_COUNT(sheet_errors); i++)
        if (cell->length == strlen(sheet_errors[i]) &&
            !memcmp(cell->text, sheet_errors[i], cell->length))
            return false;
    return true;
}

static bool is_plain_comment(const mw_cell *cell)
{
    return mw_starts_like_comment(cell) && (cell->length == 1 || strchr(" \t#%", cell->text[1]));
}

/* From cells such as `{'weight':` and `2.5}`. */
static size_t find_networkx_weight(const mw_row *row, mw_cell *weight)
{
    static const char key[] = "'weight':";
    for (size_t i = 2; i < row->count && row->cells[i].kind != MW_STORED_NUMBER; i++) {
        const mw_cell *cell = &row->cells[i];
        const char *at = memmem(cell->text, cell->length, key, strlen(key));
        if (!at)
            continue;
        at += strlen(key);
        if (at == cell->text + cell->length && i + 1 < row->count)
            at = (++cell)->text;
        const char *end = at;
        while (end < cell->text + cell->length && *end != ',' && *end != '}')
            end++;
        *weight = mw_trimmed_cell(at, end, MW_STORED_BARE);
        return 1;
    }
    return 0;
}

static mw_status take(mw_row_sink *sink, const mw_row *row)
{
    filter *f = (filter *)sink;
    const size_t extent = mw_row_extent(row);
    if (extent == 0 || is_plain_comment(row->cells))
        return MW_OK;
    if (mw_starts_like_comment(row->cells) && !f->rows->has_hashtags) {
        if (extent == f->latest_extent && f->rows->doubtful_line == 0)
            f->rows->doubtful_line = row->line;
        return MW_OK;
    }
    mw_row edge = *row;
    mw_cell cells[3];
    for (size_t i = MW_MIN(extent, (size_t)4); i-- > 2;)
        if (f->rows->rows.separator == ' ' && starts_with(&row->cells[i], '#'))
            edge.count = i;
    if (extent > 2 && starts_with(&row->cells[2], '{')) {
        memcpy(cells, row->cells, 2 * sizeof *cells);
        edge.cells = cells;
        edge.count = 2 + find_networkx_weight(row, &cells[2]);
    }
    f->latest_extent = extent;
    const mw_status status = f->next->take(f->next, &edge);
    sink->is_satisfied = f->next->is_satisfied;
    return status;
}

static mw_status scan(const mw_rows *rows, mw_row_sink *sink)
{
    filter f = {.sink.take = take, .next = sink, .rows = (mw_edge_rows *)rows};
    return f.rows->source->scan(f.rows->source, &f.sink);
}

mw_edge_rows mw_edge_rows_of(const mw_rows *source, bool has_hashtags)
{
    return (mw_edge_rows){{scan, source->reader, source->separator}, source, has_hashtags, 0};
}
