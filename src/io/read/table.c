/* Gathers rows into columns. Plain numbers are converted at once and their text is forgotten, so a
 * column that turns out to need its text is gathered again: the sample shows nearly all of them. */
#include "core/memory.h"
#include "io/read/draft.h"
#include "io/read/layout.h"

#include <math.h>
#include <string.h>

/* From this many rows on, the share of the file that they took foretells the rest. */
enum { TELLING_CELLS = 1 << 19, FIRST_CELLS = 1 << 12, COLUMNS_AHEAD = 64 };

typedef struct column_habits {
    unsigned spelling; /* of all its plain numbers together */
    bool keeps_text, is_filled, has_quoted_text, has_bare_text;
} column_habits;

typedef struct gatherer {
    mw_row_sink sink;
    const mw_rows *rows;
    mw_draft_table table;
    mw_layout layout;
    column_habits *habits;
    mw_text_queue queue;
    uint32_t *lines;
    size_t first_line, n_rows, capacity;
    char mark;
    bool trusts_mark; /* in 1.234 too */
} gatherer;

static mw_status resize(gatherer *g, size_t capacity)
{
    mw_run *run = g->rows->reader->run;
    MW_TRY(mw_flush_texts(run, &g->queue));
    MW_RESIZE(run, g->lines, capacity);
    for (size_t c = 0; c < g->layout.n_columns; c++) {
        mw_draft_column *draft = &g->table.drafts[c];
        if (g->habits[c].keeps_text)
            MW_RESIZE(run, draft->codes, capacity);
        if (!g->habits[c].keeps_text || !g->rows->separator)
            MW_RESIZE(run, draft->numbers, capacity);
    }
    g->capacity = capacity;
    return MW_OK;
}

static mw_status grow(gatherer *g, const mw_row *row)
{
    const size_t n_columns = g->layout.n_columns;
    if (row->line >= MW_MAX_ROWS)
        return mw_fail_in_file(g->rows->reader, "it has more rows than the limit of %d",
                               MW_MAX_ROWS);
    if (g->n_rows * n_columns < TELLING_CELLS || row->share_read <= 0)
        return resize(g, 4 * g->n_rows + FIRST_CELLS / n_columns + 1);
    const double foretold = (double)g->n_rows / row->share_read;
    size_t row_size = sizeof *g->lines;
    for (size_t c = 0; c < n_columns; c++)
        row_size += g->habits[c].keeps_text ? sizeof(int32_t) : sizeof(double);
    MW_TRY(mw_check_memory(g->rows->reader->run, foretold * (double)row_size,
                           "%s, with about %.0f rows of %zu columns,", g->rows->reader->name,
                           foretold, n_columns));
    return resize(g, (size_t)MW_MAX(1.05 * foretold, 1.125 * (double)g->n_rows) + 1);
}

static mw_status keep_text(gatherer *g, size_t column, const mw_cell *cell)
{
    mw_draft_column *draft = &g->table.drafts[column];
    const column_habits *habits = &g->habits[column];
    if (draft->numbers)
        draft->numbers[g->n_rows] = cell->kind == MW_STORED_NUMBER ? cell->number : NAN;
    /* R quotes all text, so that a bare NA among it is not Namibia. */
    const bool is_na = cell->kind == MW_STORED_BARE && habits->has_quoted_text &&
                       !habits->has_bare_text && cell->length == 2 && !memcmp(cell->text, "NA", 2);
    draft->codes[g->n_rows] = MW_MISSING_CODE;
    if (cell->length == 0 || cell->kind == MW_STORED_NUMBER || is_na)
        return MW_OK;
    return mw_queue_text(g->rows->reader->run, &g->queue, &draft->texts, cell->text, cell->length,
                         &draft->codes[g->n_rows]);
}

static void note_other_than_number(column_habits *habits, const mw_cell *cell)
{
    if (mw_means_missing(cell->text, cell->length))
        return;
    habits->has_quoted_text |= cell->kind == MW_STORED_QUOTED;
    habits->has_bare_text |= cell->kind == MW_STORED_BARE;
}

static inline mw_status keep_cell(gatherer *g, size_t column, const mw_cell *cell)
{
    column_habits *habits = &g->habits[column];
    habits->is_filled |= cell->length > 0;
    if (habits->keeps_text)
        return keep_text(g, column, cell);
    double *number = &g->table.drafts[column].numbers[g->n_rows];
    if (cell->kind == MW_STORED_NUMBER) {
        *number = cell->number;
    } else if (cell->length == 1 && (unsigned char)(*cell->text - '0') < 10) {
        *number = *cell->text - '0';
    } else {
        const unsigned spelling = mw_scan_number(cell->text, cell->length, g->mark, number);
        habits->spelling |= spelling;
        if (spelling == MW_NOT_A_NUMBER) {
            *number = NAN;
            note_other_than_number(habits, cell);
        }
    }
    return MW_OK;
}

static mw_status refuse_ragged(const gatherer *g, const mw_row *row, size_t extent)
{
    const bool is_long = extent > g->layout.n_columns;
    const size_t count = is_long ? extent : row->count;
    return mw_fail_at_line(
        g->rows->reader, row->line, "this row has %zu field%s, but the %s has %zu. %s", count,
        mw_plural(count), g->layout.n_header_rows ? "header" : "first row",
        is_long ? g->layout.n_columns : g->layout.fewest_fields,
        is_long
            ? "Put quotes around text that holds the separator, or name the separator with --sep"
            : "Mark each missing cell, by an empty field or NA, or remove the line if it is a "
              "note");
}

static mw_status take(mw_row_sink *sink, const mw_row *row)
{
    static const mw_cell empty = {.text = ""};
    gatherer *g = (gatherer *)sink;
    const size_t extent = mw_row_extent(row), n_columns = g->layout.n_columns;
    if (extent == 0 || row->line < g->first_line)
        return MW_OK;
    if (row->count < g->layout.fewest_fields && row->cells[0].length > 0 &&
        *row->cells[0].text == '#' && (row->count == 1 || g->rows->separator == ' '))
        return MW_OK;
    if (row->count < g->layout.fewest_fields || extent > n_columns)
        return refuse_ragged(g, row, extent);
    if (g->n_rows == g->capacity)
        MW_TRY(grow(g, row));
    for (size_t c = 0; c < n_columns; c++) {
        /* A very wide row writes to more places than the cache holds. */
        if (c + COLUMNS_AHEAD < n_columns && g->table.drafts[c + COLUMNS_AHEAD].numbers)
            __builtin_prefetch(g->table.drafts[c + COLUMNS_AHEAD].numbers + g->n_rows, 1);
        MW_TRY(keep_cell(g, c, c < extent ? &row->cells[c] : &empty));
    }
    g->lines[g->n_rows++] = (uint32_t)row->line;
    return MW_OK;
}

static bool needs_text(const gatherer *g, size_t column, bool is_complete)
{
    const column_habits *habits = &g->habits[column];
    const unsigned telling = MW_SHOWS_DECIMAL_MARK | MW_MAY_SHOW_THOUSANDS;
    return habits->has_quoted_text || habits->has_bare_text || g->rows->reader->verbatim ||
           (habits->spelling & MW_LOOKS_LIKE_LABEL) ||
           ((habits->spelling & MW_ENDS_IN_ZERO) && g->table.drafts[column].is_label) ||
           (is_complete && !g->trusts_mark &&
            (habits->spelling & telling) == MW_MAY_SHOW_THOUSANDS);
}

/* Whether any column was switched. */
static bool switch_columns_to_text(gatherer *g, bool is_complete)
{
    bool switched = false;
    for (size_t c = 0; c < g->layout.n_columns; c++) {
        if (g->habits[c].keeps_text || !needs_text(g, c, is_complete))
            continue;
        switched = g->habits[c].keeps_text = true;
        mw_release(g->rows->reader->run, g->table.drafts[c].numbers);
        g->table.drafts[c].numbers = NULL;
    }
    return switched;
}

static mw_status choose_mark(gatherer *g, const mw_sample *sample)
{
    unsigned allowed = 0;
    MW_TRY(mw_allowed_marks(g->rows->reader, &allowed));
    const size_t n_points = sample->n_showing[MW_POINT], n_commas = sample->n_showing[MW_COMMA];
    const bool is_comma = allowed == MW_FITS_BOTH ? n_commas > n_points && g->rows->separator != ','
                                                  : allowed == MW_FITS_COMMA;
    g->mark = is_comma ? ',' : '.';
    g->trusts_mark =
        allowed != MW_FITS_BOTH ||
        (is_comma ? n_points == 0 : n_commas == 0 && (n_points > 0 || g->rows->separator != ';'));
    mw_reader_note(g->rows->reader, "decimal mark",
                   is_comma || (allowed == MW_FITS_BOTH && n_commas > n_points) ? "comma"
                                                                                : "point");
    return MW_OK;
}

static mw_status rehearse(gatherer *g, mw_sample *sample, mw_data *data)
{
    mw_reader *reader = g->rows->reader;
    MW_TRY(mw_find_layout(g->rows, sample, &g->layout));
    MW_TRY(choose_mark(g, sample));
    MW_TRY(mw_begin_draft(reader, g->layout.n_columns, data, &g->table));
    MW_NEW(reader->run, g->habits, g->layout.n_columns);
    for (size_t c = 0; c < g->layout.n_columns; c++) {
        g->table.columns[c].name = g->layout.n_header_rows ? g->layout.names[c] : "";
        if (!g->layout.n_header_rows && c >= sample->left)
            MW_TRY(mw_format(reader->run, &g->table.columns[c].name, "V%zu", c - sample->left + 1));
    }
    MW_TRY(mw_find_label_columns(&g->table));
    g->first_line = sample->rows[g->layout.first_data].row.line;
    MW_TRY(resize(g, sample->n_rows));
    for (size_t r = 0; r < sample->n_rows; r++)
        MW_TRY(take(&g->sink, &sample->rows[r].row));
    switch_columns_to_text(g, false);
    return MW_OK;
}

/* Spreadsheets leave columns without a name or a value around a table. */
static mw_status drop_empty_columns(gatherer *g)
{
    mw_draft_table *table = &g->table;
    size_t n_kept = 0;
    for (size_t c = 0; c < g->layout.n_columns; c++) {
        const char *name = table->columns[c].name;
        if (!*name && !g->habits[c].is_filled) {
            mw_release(table->reader->run, table->drafts[c].numbers);
            continue;
        }
        if (!*name && n_kept > 0)
            MW_TRY(mw_format(table->reader->run, &name, "column %zu", c + 1));
        if (!g->habits[c].keeps_text && (g->habits[c].spelling & MW_SHOWS_DECIMAL_MARK))
            table->marks_shown |= g->mark == ',' ? MW_FITS_COMMA : MW_FITS_POINT;
        table->columns[n_kept].name = name;
        table->drafts[n_kept++] = table->drafts[c];
    }
    table->data->table.n_columns = n_kept;
    return MW_OK;
}

mw_status mw_rows_to_table(const mw_rows *rows, mw_data *data)
{
    gatherer g = {.sink.take = take, .rows = rows};
    mw_sample sample = {0};
    const mw_status status = rehearse(&g, &sample, data);
    mw_arena_rewind(&sample.memory, 0);
    MW_TRY(status);
    do {
        g.n_rows = 0;
        MW_TRY(resize(&g, g.capacity));
        MW_TRY(rows->scan(rows, &g.sink));
    } while (switch_columns_to_text(&g, true));
    MW_TRY(resize(&g, g.n_rows));
    data->table.n_rows = g.n_rows;
    data->table.lines = g.lines;
    g.table.separator = rows->separator;
    MW_TRY(drop_empty_columns(&g));
    mw_release(rows->reader->run, g.habits);
    mw_release(rows->reader->run, g.layout.names);
    return mw_finish_draft(&g.table);
}
