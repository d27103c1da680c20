/* A worksheet as rows of cells. */
#include "io/read/graph/edge_list.h"
#include "io/read/moment.h"
#include "io/read/number.h"
#include "io/read/xlsx/workbook.h"

#include <stdlib.h>
#include <string.h>

/* Excel's widest sheet; and the days from its two epochs to 1970. */
enum { MOST_COLUMNS = 16384, DAYS_FROM_1900 = 25569, DAYS_FROM_1904 = 24107, FALSE_LEAP_DAY = 60 };

/* Cells merged down a column, as around the labels of a long table: all hold the top one's value.
 */
typedef struct merge {
    size_t column, top, bottom;
} merge;

typedef struct merges {
    merge *item;
    size_t count, capacity;
    bool are_known; /* they stand after the cells, so only a second reading can use them */
} merges;

typedef struct sheet_rows {
    mw_rows rows;
    const mw_workbook *book;
    const mw_sheet *sheet;
    merges *merges;
} sheet_rows;

typedef struct column_state {
    size_t own_text; /* where the cell's text starts in the walk's, plus 1; 0 if it is elsewhere */
    mw_cell held;
    size_t held_until;
} column_state;

typedef struct sheet_walk {
    mw_xml_walk walk;
    const mw_workbook *book;
    merges *merges;
    size_t next_merge;
    mw_row_sink *sink;
    mw_cell *cells;
    column_state *columns;
    size_t line, n_cells;
    /* The cell being read. */
    size_t column, text_start;
    char type; /* as the attribute's first letter, but 't' for "str" */
    mw_number_style style;
    bool has_formula, is_in_reading;
} sheet_walk;

static inline bool is_letter(const char *name, char letter)
{
    return name[0] == letter && name[1] == '\0';
}

/* Passes the letters of a reference such as AB12; columns count from 0. */
static const char *take_column(const char *at, size_t *column)
{
    size_t number = 0;
    for (; *at >= 'A' && *at <= 'Z' && number <= MOST_COLUMNS; at++)
        number = 26 * number + (size_t)(*at - 'A' + 1);
    *column = number - 1;
    return at;
}

static mw_status start_cell(sheet_walk *s, const char **attributes)
{
    s->column = s->n_cells;
    s->type = 'n';
    s->style = s->book->n_styles > 0 ? s->book->styles[0] : MW_STYLE_NUMBER;
    s->has_formula = false;
    s->text_start = s->walk.length;
    for (; *attributes; attributes += 2) {
        const char *value = attributes[1];
        if (is_letter(*attributes, 'r')) {
            take_column(value, &s->column);
        } else if (is_letter(*attributes, 't')) {
            s->type = (char)(value[0] == 's' && value[1] ? 't' : value[0]);
        } else if (is_letter(*attributes, 's')) {
            const size_t style = strtoul(value, NULL, 10);
            s->style = style < s->book->n_styles ? s->book->styles[style] : MW_STYLE_NUMBER;
        }
    }
    return s->column < MOST_COLUMNS
               ? MW_OK
               : mw_fail_damaged_workbook(s->walk.reader, "a cell has no place");
}

static mw_status note_merge(sheet_walk *s, const char *range)
{
    merges *list = s->merges;
    merge found = {0};
    size_t last_column = 0;
    char *end = NULL;
    found.top = strtoul(take_column(range, &found.column), &end, 10);
    if (*end == ':')
        found.bottom = strtoul(take_column(end + 1, &last_column), NULL, 10);
    if (list->are_known || found.bottom <= found.top || found.column != last_column ||
        found.column >= MOST_COLUMNS)
        return MW_OK;
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1;
        MW_RESIZE(s->walk.reader->run, list->item, list->capacity);
    }
    list->item[list->count++] = found;
    return MW_OK;
}

static mw_status start(mw_xml_walk *walk, const char *name, const char **attributes)
{
    sheet_walk *s = (sheet_walk *)walk;
    if (is_letter(name, 'c'))
        return start_cell(s, attributes);
    walk->collects = is_letter(name, 'v') || (is_letter(name, 't') && !s->is_in_reading);
    if (name[1] == '\0') {
        s->has_formula |= *name == 'f';
    } else if (strcmp(name, "row") == 0) {
        const size_t number = strtoul(mw_xml_attribute(attributes, "r"), NULL, 10);
        s->line = MW_MAX(MW_MIN(number, (size_t)MW_MAX_ROWS), s->line + 1);
        s->n_cells = walk->length = 0;
    } else if (strcmp(name, "mergeCell") == 0) {
        return note_merge(s, mw_xml_attribute(attributes, "ref"));
    } else {
        s->is_in_reading |= strcmp(name, "rPh") == 0;
    }
    return MW_OK;
}

static void widen_row(sheet_walk *s, size_t column)
{
    for (; s->n_cells <= column; s->n_cells++) {
        s->cells[s->n_cells] = (mw_cell){.text = ""};
        s->columns[s->n_cells].own_text = 0;
    }
}

/* The walk's text may move until the row ends. */
static mw_status keep_own_text(sheet_walk *s)
{
    char *text = s->walk.text + s->text_start;
    const size_t length = mw_unescape_xlsx(text, s->walk.length - s->text_start);
    if (length > MW_MAX_FIELD_BYTES)
        return mw_fail_damaged_workbook(s->walk.reader, "a text is longer than the limit of 16 MB");
    s->cells[s->column] = mw_trimmed_cell(text, text + length, MW_STORED_BARE);
    s->columns[s->column].own_text = (size_t)(s->cells[s->column].text - s->walk.text) + 1;
    return MW_OK;
}

static mw_status keep_number(sheet_walk *s, double number)
{
    char moment[MW_MOMENT_TEXT_SIZE];
    size_t length = 0, n_skipped = 0;
    if (s->style == MW_STYLE_DATE) {
        const double days = s->book->counts_from_1904
                                ? number - DAYS_FROM_1904
                                : number - DAYS_FROM_1900 + (number < FALSE_LEAP_DAY);
        length = mw_format_moment(days * MW_SECONDS_PER_DAY, moment);
    } else if (s->style == MW_STYLE_TIME && number >= 0 && number < 1) {
        n_skipped = strlen("1970-01-01 ");
        length = mw_format_moment(number * MW_SECONDS_PER_DAY, moment);
        if (length < n_skipped)
            length = (size_t)(stpcpy(moment + n_skipped, "00:00:00") - moment);
    }
    s->walk.length = s->text_start;
    if (length == 0) {
        s->cells[s->column] = (mw_cell){.number = number, .length = 1, .kind = MW_STORED_NUMBER};
        return MW_OK;
    }
    MW_TRY(mw_walk_add_text(&s->walk, moment + n_skipped, length - n_skipped));
    return keep_own_text(s);
}

static mw_status end_cell(sheet_walk *s)
{
    const mw_workbook *book = s->book;
    const char *text = s->walk.text + s->text_start;
    const size_t length = s->walk.length - s->text_start;
    widen_row(s, s->column);
    s->columns[s->column].own_text = 0;
    s->cells[s->column] = (mw_cell){.text = ""};
    if (length == 0 && s->has_formula && s->type == 'n')
        return mw_fail_at_line(book->reader, s->line,
                               "the formula in column %zu was saved without its value. Open the "
                               "workbook in a spreadsheet program and save it again",
                               s->column + 1);
    double number = 0;
    if (!strchr("nsb", s->type) || !mw_scan_number(text, length, '.', &number))
        return keep_own_text(s);
    if (s->type == 'n')
        return keep_number(s, number);
    if (s->type == 'b') {
        text = number != 0 ? "TRUE" : "FALSE";
        s->cells[s->column] = (mw_cell){.text = text, .length = (uint32_t)strlen(text)};
        return MW_OK;
    }
    if (!(number >= 0 && number < (double)book->n_strings))
        return mw_fail_damaged_workbook(book->reader, "a cell refers to a text that is not there");
    const size_t *start = &book->string_start[(size_t)number];
    s->cells[s->column] =
        mw_trimmed_cell(book->strings + start[0], book->strings + start[1], MW_STORED_BARE);
    return MW_OK;
}

static mw_status fill_merged_cells(sheet_walk *s)
{
    const merges *list = s->merges;
    for (; s->next_merge < list->count && list->item[s->next_merge].top <= s->line;
         s->next_merge++) {
        const merge *next = &list->item[s->next_merge];
        if (next->column >= s->n_cells || next->top < s->line)
            continue;
        column_state *column = &s->columns[next->column];
        column->held = s->cells[next->column];
        column->held_until = next->bottom;
        if (column->own_text)
            MW_TRY(mw_format(s->walk.reader->run, &column->held.text, "%.*s",
                             (int)column->held.length, s->cells[next->column].text));
    }
    for (size_t c = 0; c < s->n_cells; c++)
        if (s->cells[c].length == 0 && s->line <= s->columns[c].held_until)
            s->cells[c] = s->columns[c].held;
    return MW_OK;
}

static mw_status end_row(sheet_walk *s)
{
    for (size_t c = 0; c < s->n_cells; c++)
        if (s->columns[c].own_text)
            s->cells[c].text = s->walk.text + s->columns[c].own_text - 1;
    if (s->merges->are_known)
        MW_TRY(fill_merged_cells(s));
    MW_TRY(s->sink->take(s->sink, &(mw_row){s->cells, s->n_cells, s->line, s->walk.share_read}));
    s->walk.is_done = s->sink->is_satisfied;
    s->n_cells = 0;
    return MW_OK;
}

static mw_status end(mw_xml_walk *walk, const char *name)
{
    sheet_walk *s = (sheet_walk *)walk;
    walk->collects = false;
    if (name[1] == '\0') {
        s->text_start = MW_MIN(s->text_start, walk->length);
        return *name == 'c' ? end_cell(s) : MW_OK;
    }
    s->is_in_reading &= strcmp(name, "rPh") != 0;
    return strcmp(name, "row") == 0 ? end_row(s) : MW_OK;
}

static mw_status scan(const mw_rows *rows, mw_row_sink *sink)
{
    const sheet_rows *own = (const sheet_rows *)rows;
    mw_run *run = rows->reader->run;
    sheet_walk s = {{start, end, .reader = rows->reader}, own->book, own->merges, .sink = sink};
    MW_NEW_UNSET(run, s.cells, MOST_COLUMNS);
    MW_NEW(run, s.columns, MOST_COLUMNS);
    MW_TRY(mw_walk_add_text(&s.walk, "", 0));
    MW_TRY(mw_walk_part(own->book->package, own->sheet->part, &s.walk));
    mw_release(run, s.walk.text);
    mw_release(run, s.columns);
    mw_release(run, s.cells);
    return MW_OK;
}

mw_status mw_scan_sheet(const mw_workbook *book, const mw_sheet *sheet, mw_row_sink *sink)
{
    const sheet_rows own = {{.scan = scan, .reader = book->reader}, book, sheet, &(merges){0}};
    return scan(&own.rows, sink);
}

static int compare_tops(const void *left, const void *right)
{
    const merge *a = left, *b = right;
    return (a->top > b->top) - (a->top < b->top);
}

mw_status mw_read_sheet(const mw_workbook *book, const mw_sheet *sheet, mw_data *data)
{
    merges found = {0};
    const sheet_rows own = {{.scan = scan, .reader = book->reader}, book, sheet, &found};
    const size_t n_warnings = book->reader->n_warnings;
    MW_TRY(mw_rows_to_table_or_edges(&own.rows, data));
    bool any_in_data = false;
    for (size_t i = 0; i < found.count; i++)
        any_in_data |= found.item[i].top >= data->table.lines[0];
    if (!any_in_data)
        return MW_OK;
    qsort(found.item, found.count, sizeof *found.item, compare_tops);
    found.are_known = true;
    book->reader->n_warnings = n_warnings;
    return mw_rows_to_table_or_edges(&own.rows, data);
}
