#include "io/read/xlsx/workbook.h"

#include "core/dictionary.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for one more element; an array's room doubles whenever its count is a power of two. */
#define MAKE_ROOM(run, array, count)                                                               \
    do {                                                                                           \
        if (((count) & ((count)-1)) == 0)                                                          \
            MW_RESIZE(run, array, 2 * (count) + 1);                                                \
    } while (0)

typedef struct relations {
    mw_xml_walk walk;
    const char *folder;
    mw_dictionary sheet_ids;
    const char **sheet_parts;
    const char *workbook, *strings, *styles;
} relations;

static mw_status start_relation(mw_xml_walk *walk, const char *name, const char **attributes)
{
    relations *found = (relations *)walk;
    mw_run *run = walk->reader->run;
    const char *type = mw_xml_attribute(attributes, "Type"),
               *id = mw_xml_attribute(attributes, "Id");
    const char *target = mw_xml_attribute(attributes, "Target"), **part = NULL;
    if (strcmp(name, "Relationship") != 0)
        return MW_OK;
    if (g_str_has_suffix(type, "/officeDocument")) {
        part = &found->workbook;
    } else if (g_str_has_suffix(type, "/sharedStrings")) {
        part = &found->strings;
    } else if (g_str_has_suffix(type, "/styles")) {
        part = &found->styles;
    } else if (g_str_has_suffix(type, "/worksheet")) {
        int32_t code = 0;
        MAKE_ROOM(run, found->sheet_parts, found->sheet_ids.count);
        MW_TRY(mw_dictionary_add(run, &found->sheet_ids, id, strlen(id), &code));
        part = &found->sheet_parts[code];
    }
    if (!part)
        return MW_OK;
    return mw_format(run, part, "%s%s", *target == '/' ? "" : found->folder,
                     target + (*target == '/'));
}

typedef struct book_walk {
    mw_xml_walk walk;
    mw_workbook *book;
    const relations *relations;
    bool is_in_cell_styles, is_in_reading;
    mw_dictionary format_ids;
    mw_number_style *format_styles;
} book_walk;

static mw_status start_in_workbook(mw_xml_walk *walk, const char *name, const char **attributes)
{
    const book_walk *state = (book_walk *)walk;
    mw_workbook *book = state->book;
    if (strcmp(name, "workbookPr") == 0 && *mw_xml_attribute(attributes, "date1904"))
        book->counts_from_1904 = strchr("1t", *mw_xml_attribute(attributes, "date1904"));
    const char *id = mw_xml_attribute(attributes, "id");
    const int32_t code = mw_dictionary_find(&state->relations->sheet_ids, id, strlen(id));
    if (strcmp(name, "sheet") != 0 || code == MW_MISSING_CODE)
        return MW_OK;
    MAKE_ROOM(walk->reader->run, book->sheets, book->n_sheets);
    mw_sheet *sheet = &book->sheets[book->n_sheets++];
    sheet->part = state->relations->sheet_parts[code];
    sheet->is_hidden = strstr(mw_xml_attribute(attributes, "state"), "idden");
    return mw_format(walk->reader->run, &sheet->name, "%s", mw_xml_attribute(attributes, "name"));
}

static mw_number_style style_of_code(const char *code)
{
    mw_number_style style = MW_STYLE_NUMBER;
    for (const char *at = code; *at && *at != ';'; at += *at != '\0') {
        if (*at == '"' || *at == '[')
            at = strchrnul(at + 1, *at == '"' ? '"' : ']');
        else if (strchr("\\_*", *at) && at[1])
            at++;
        else if (strchr("dDyY", *at) || strncmp(at, "mmm", 3) == 0)
            return MW_STYLE_DATE;
        else if (strchr("hHsS", *at))
            style = MW_STYLE_TIME;
    }
    return style;
}

/* The built-in formats, with those of East Asian versions. */
static mw_number_style style_of_number(long id)
{
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47))
        return MW_STYLE_TIME;
    const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    return is_date ? MW_STYLE_DATE : MW_STYLE_NUMBER;
}

static mw_status start_in_styles(mw_xml_walk *walk, const char *name, const char **attributes)
{
    book_walk *state = (book_walk *)walk;
    mw_workbook *book = state->book;
    mw_run *run = walk->reader->run;
    const char *id = mw_xml_attribute(attributes, "numFmtId");
    int32_t code = mw_dictionary_find(&state->format_ids, id, strlen(id));
    state->is_in_cell_styles |= strcmp(name, "cellXfs") == 0;
    if (strcmp(name, "numFmt") == 0) {
        MAKE_ROOM(run, state->format_styles, state->format_ids.count);
        MW_TRY(mw_dictionary_add(run, &state->format_ids, id, strlen(id), &code));
        state->format_styles[code] = style_of_code(mw_xml_attribute(attributes, "formatCode"));
    } else if (state->is_in_cell_styles && strcmp(name, "xf") == 0) {
        MAKE_ROOM(run, book->styles, book->n_styles);
        book->styles[book->n_styles++] = code == MW_MISSING_CODE
                                             ? style_of_number(strtol(id, NULL, 10))
                                             : state->format_styles[code];
    }
    return MW_OK;
}

static mw_status end_in_styles(mw_xml_walk *walk, const char *name)
{
    walk->is_done = strcmp(name, "cellXfs") == 0;
    return MW_OK;
}

size_t mw_unescape_xlsx(char *text, size_t length)
{
    static const size_t escape_size = sizeof "_x000D_" - 1;
    if (length < escape_size || !memchr(text, '_', length))
        return length;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        const char *at = text + i;
        const bool is_escape = length - i >= escape_size && memcmp(at, "_x00", 4) == 0 &&
                               at[4] >= '0' && at[4] <= '7' && g_ascii_isxdigit(at[5]) &&
                               at[6] == '_';
        const int c = is_escape ? 16 * (at[4] - '0') + g_ascii_xdigit_value(at[5]) : *at;
        text[kept++] = (char)(c ? c : ' ');
        i += is_escape ? escape_size - 1 : 0;
    }
    return kept;
}

/* A reading (rPh) spells out Japanese text, and is no part of it. */
static mw_status start_in_strings(mw_xml_walk *walk, const char *name, const char **attributes)
{
    (void)attributes;
    book_walk *state = (book_walk *)walk;
    state->is_in_reading |= strcmp(name, "rPh") == 0;
    walk->collects = !state->is_in_reading && strcmp(name, "t") == 0;
    return MW_OK;
}

static mw_status end_in_strings(mw_xml_walk *walk, const char *name)
{
    book_walk *state = (book_walk *)walk;
    mw_workbook *book = state->book;
    walk->collects = false;
    state->is_in_reading &= strcmp(name, "rPh") != 0;
    if (strcmp(name, "si") != 0)
        return MW_OK;
    const size_t start = book->string_start[book->n_strings++];
    if (walk->length - start > MW_MAX_FIELD_BYTES)
        return mw_fail_damaged_workbook(walk->reader, "a text is longer than the limit of 16 MB");
    walk->length = start + mw_unescape_xlsx(walk->text + start, walk->length - start);
    MAKE_ROOM(walk->reader->run, book->string_start, book->n_strings);
    book->string_start[book->n_strings] = walk->length;
    return MW_OK;
}

static mw_status find_parts(const mw_workbook *book, relations *found)
{
    mw_reader *reader = book->reader;
    *found = (relations){.walk = {.start = start_relation, .reader = reader}, .folder = ""};
    if (mw_package_has(book->package, "_rels/.rels"))
        MW_TRY(mw_walk_part(book->package, "_rels/.rels", &found->walk));
    if (!found->workbook || !g_str_has_suffix(found->workbook, ".xml") ||
        g_str_has_prefix(found->workbook, "word/"))
        return mw_fail_in_file(reader, "this zip file is not an .xlsx workbook. Unpack it, or save "
                                       "the table as .xlsx or CSV");
    const char *slash = strrchr(found->workbook, '/'), *part = NULL;
    const int n_folder = slash ? (int)(slash + 1 - found->workbook) : 0;
    MW_TRY(mw_format(reader->run, &found->folder, "%.*s", n_folder, found->workbook));
    MW_TRY(mw_format(reader->run, &part, "%s_rels/%s.rels", found->folder,
                     found->workbook + n_folder));
    return mw_walk_part(book->package, part, &found->walk);
}

mw_status mw_open_workbook(mw_reader *reader, mw_workbook *book)
{
    relations found;
    *book = (mw_workbook){.reader = reader};
    MW_TRY(mw_open_package(reader, &book->package));
    MW_TRY(find_parts(book, &found));
    book_walk state = {{start_in_workbook, NULL, .reader = reader}, book, .relations = &found};
    MW_TRY(mw_walk_part(book->package, found.workbook, &state.walk));
    if (book->n_sheets == 0)
        return mw_fail_damaged_workbook(reader, "it has no worksheet");
    state.walk = (mw_xml_walk){start_in_styles, end_in_styles, .reader = reader};
    if (found.styles && mw_package_has(book->package, found.styles))
        MW_TRY(mw_walk_part(book->package, found.styles, &state.walk));
    state.walk = (mw_xml_walk){start_in_strings, end_in_strings, .reader = reader};
    MW_NEW(reader->run, book->string_start, 1);
    MW_TRY(mw_walk_add_text(&state.walk, "", 0));
    if (found.strings && mw_package_has(book->package, found.strings))
        MW_TRY(mw_walk_part(book->package, found.strings, &state.walk));
    book->strings = state.walk.text;
    return MW_OK;
}
