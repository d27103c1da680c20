/* Which of a workbook's sheets are read. */
#include "core/dictionary.h"
#include "io/read/spelling.h"
#include "io/read/stack.h"
#include "io/read/xlsx/workbook.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_TO_GLANCE_AT = 20, MOST_NAMES_LISTED = 8 };

/* What the top of a sheet holds. */
typedef struct glance {
    mw_row_sink sink;
    mw_run *run;
    mw_dictionary *first_words; /* of the first sheet with a table */
    bool is_first;
    size_t n_rows, n_wide_rows, n_numbers, width, n_words, n_known_words;
} glance;

typedef struct choice {
    const mw_sheet **sheet;
    const char **name;
    size_t count;
} choice;

static mw_status look_at_row(mw_row_sink *sink, const mw_row *row)
{
    glance *g = (glance *)sink;
    size_t n_filled = 0;
    for (size_t c = 0; c < row->count; c++)
        n_filled += row->cells[c].length > 0;
    g->n_rows += n_filled > 0;
    g->n_wide_rows += n_filled > 1;
    g->width = MW_MAX(g->width, n_filled);
    sink->is_satisfied = g->n_rows == ROWS_TO_GLANCE_AT;
    for (size_t c = 0; n_filled > 1 && c < row->count; c++) {
        const mw_cell *cell = &row->cells[c];
        int32_t code = 0;
        if (cell->kind == MW_STORED_NUMBER || mw_read_loosely(cell->text, cell->length).fits) {
            g->n_numbers++;
        } else if (cell->length > 0 && g->n_wide_rows == 1) {
            if (g->is_first)
                MW_TRY(mw_dictionary_add(g->run, g->first_words, cell->text, cell->length, &code));
            g->n_words++;
            g->n_known_words +=
                mw_dictionary_find(g->first_words, cell->text, cell->length) != MW_MISSING_CODE;
        }
    }
    return MW_OK;
}

static void choose(choice *chosen, const mw_sheet *sheet)
{
    chosen->name[chosen->count] = sheet->name;
    chosen->sheet[chosen->count++] = sheet;
}

/* The visible sheets that hold a table, and whether they all seem to have the same columns. */
static mw_status find_tables(const mw_workbook *book, choice *chosen, bool *are_alike)
{
    mw_dictionary first_words = {0};
    size_t first_width = 0;
    *are_alike = true;
    for (const mw_sheet *sheet = book->sheets; sheet < book->sheets + book->n_sheets; sheet++) {
        glance g = {
            {.take = look_at_row}, book->reader->run, &first_words, .is_first = !chosen->count};
        if (!sheet->is_hidden)
            MW_TRY(mw_scan_sheet(book, sheet, &g.sink));
        if (g.n_wide_rows < 2 || (g.n_numbers < 2 && g.n_wide_rows < ROWS_TO_GLANCE_AT / 2))
            continue;
        if (g.is_first)
            first_width = g.width;
        *are_alike &= g.n_words > 0 ? 2 * g.n_known_words >= g.n_words : g.width == first_width;
        choose(chosen, sheet);
    }
    return MW_OK;
}

static mw_status choose_unasked(const mw_workbook *book, choice *chosen)
{
    mw_reader *reader = book->reader;
    bool are_alike = false;
    if (book->n_sheets > 1)
        MW_TRY(find_tables(book, chosen, &are_alike));
    for (size_t i = 0; chosen->count == 0; i++)
        if (!book->sheets[i].is_hidden || i + 1 == book->n_sheets)
            choose(chosen, &book->sheets[i]);
    if (chosen->count == 1 || (are_alike && mw_wants_stacks(reader)))
        return MW_OK;
    const char *list = NULL;
    MW_TRY(mw_list_in_words(reader->run, (mw_labels){chosen->count, chosen->name},
                            MOST_NAMES_LISTED, &list));
    if (are_alike)
        return mw_fail_in_file(reader, "the sheets %s hold similar tables. Choose one with --sheet",
                               list);
    chosen->count = 1;
    return mw_reader_warn(reader,
                          "The sheets %s of %s hold different tables, and only the first was read. "
                          "--sheet chooses another.",
                          list, reader->name);
}

static const mw_sheet *find_sheet(const mw_workbook *book, const char *name)
{
    for (size_t i = 0; i < book->n_sheets; i++)
        if (mw_same_ignoring_case(name, book->sheets[i].name))
            return &book->sheets[i];
    char *end = NULL;
    const size_t number = strtoul(name, &end, 10);
    return !*end && number - 1 < book->n_sheets ? &book->sheets[number - 1] : NULL;
}

static mw_status choose_as_asked(const mw_workbook *book, choice *chosen)
{
    mw_run *run = book->reader->run;
    mw_labels asked = {1, &book->reader->file->sheet};
    if (!find_sheet(book, asked.text[0]))
        MW_TRY(mw_split(run, asked.text[0], ',', &asked));
    MW_NEW(run, chosen->sheet, (asked.count + 1) * book->n_sheets);
    MW_NEW(run, chosen->name, (asked.count + 1) * book->n_sheets);
    size_t n_met = 0;
    for (; n_met < asked.count; n_met++) {
        const size_t n_before = chosen->count;
        const mw_sheet *named = find_sheet(book, asked.text[n_met]);
        for (const mw_sheet *sheet = book->sheets; sheet < book->sheets + book->n_sheets; sheet++)
            if (named ? sheet == named
                      : !sheet->is_hidden && mw_matches_pattern(asked.text[n_met], sheet->name))
                choose(chosen, sheet);
        if (chosen->count == n_before)
            break;
    }
    if (n_met > 0 && n_met == asked.count)
        return MW_OK;
    const char *unknown = asked.count ? asked.text[n_met] : "";
    char hint[MW_HINT_SIZE];
    for (size_t i = 0; i < book->n_sheets; i++)
        chosen->name[i] = book->sheets[i].name;
    return mw_fail(run, MW_BAD_USAGE, "--sheet: %s has no sheet \"%.100s\". %s", book->reader->name,
                   unknown, mw_suggest(unknown, (mw_labels){book->n_sheets, chosen->name}, hint));
}

static mw_status read_named_sheet(const mw_workbook *book, const mw_sheet *sheet, mw_data *data)
{
    mw_reader *reader = book->reader;
    const char *file_name = reader->name;
    MW_TRY(mw_format(reader->run, &reader->name, "%s, sheet \"%s\"", file_name, sheet->name));
    data->source = reader->name;
    const mw_status status = mw_read_sheet(book, sheet, data);
    data->source = reader->name = file_name;
    return status;
}

static mw_status read_workbook(mw_reader *reader, mw_data *data)
{
    mw_workbook book;
    choice chosen = {0};
    MW_TRY(mw_open_workbook(reader, &book));
    MW_NEW(reader->run, chosen.sheet, book.n_sheets);
    MW_NEW(reader->run, chosen.name, book.n_sheets);
    MW_TRY((reader->file->sheet ? choose_as_asked : choose_unasked)(&book, &chosen));
    const char *list = NULL;
    MW_TRY(mw_list_in_words(reader->run, (mw_labels){chosen.count, chosen.name}, MOST_NAMES_LISTED,
                            &list));
    mw_reader_note(reader, "sheet", list);
    if (chosen.count == 1) {
        MW_TRY(book.n_sheets == 1 ? mw_read_sheet(&book, book.sheets, data)
                                  : read_named_sheet(&book, chosen.sheet[0], data));
    } else {
        mw_stack stack = {.reader = reader};
        for (size_t i = 0; i < chosen.count; i++) {
            mw_data layer = {0};
            MW_TRY(read_named_sheet(&book, chosen.sheet[i], &layer));
            MW_TRY(mw_add_to_stack(&stack, chosen.name[i], &layer));
        }
        MW_TRY(mw_finish_stack(&stack, "sheet", data));
    }
    mw_release(reader->run, book.strings);
    mw_release(reader->run, book.string_start);
    return MW_OK;
}

static bool is_zip(const mw_reader *reader)
{
    return mw_head_starts_with(reader, "PK\3\4");
}

const mw_file_format mw_xlsx_format = {"Excel workbook", is_zip, read_workbook};
