/* CSV and its kin as rows of cells. */
#include "io/read/graph/edge_list.h"
#include "io/read/record.h"
#include "io/read/source.h"

#include <string.h>

typedef struct delimited_rows {
    mw_rows rows;
    bool has_separator_line;
} delimited_rows;

static void undouble_quotes(mw_cell *cell)
{
    char *text = (char *)cell->text; /* in the window */
    uint32_t length = 0;
    for (uint32_t i = 0; i < cell->length; i += 1 + (text[length - 1] == '"'))
        text[length++] = text[i];
    cell->length = length;
}

static mw_status refuse(const mw_text *text, const mw_record *record)
{
    const size_t line = text->line + 1;
    if (record->outcome == MW_RECORD_TOO_WIDE)
        return mw_fail_at_line(text->reader, line,
                               "there are more columns than the limit of %d. Check the file's line "
                               "breaks, or save the numbers as .npy",
                               MW_MAX_COLUMNS);
    if (record->outcome == MW_RECORD_LONG_FIELD)
        return mw_fail_at_line(text->reader, line,
                               "a field is longer than the limit of %d MB. Check the separator and "
                               "the quotes",
                               MW_MAX_FIELD_BYTES >> 20);
    return mw_fail_at_line(text->reader, line + record->n_inner_lines,
                           "a quote opens a field, and none closes it%s. Close it, and double each "
                           "quote within the field",
                           text->is_last ? "" : " properly within the limit on a field's length");
}

static mw_status scan_text(mw_text *text, mw_record *record, mw_row_sink *sink)
{
    double share_read = 0;
    while (!sink->is_satisfied && !(text->is_last && text->at == text->end)) {
        MW_TRY(mw_split_record(text, text->at, record));
        if (record->outcome == MW_RECORD_CUT) {
            MW_TRY(mw_text_extend(text));
            share_read = mw_source_share_read(text->reader);
            continue;
        }
        if (record->outcome != MW_RECORD_WHOLE)
            return refuse(text, record);
        for (size_t i = 0; record->has_doubled_quotes && i < record->count; i++)
            if (record->cells[i].kind == MW_STORED_QUOTED)
                undouble_quotes(&record->cells[i]);
        MW_TRY(
            sink->take(sink, &(mw_row){record->cells, record->count, text->line + 1, share_read}));
        text->line += 1 + record->n_inner_lines;
        text->at += record->next - text->at;
    }
    return MW_OK;
}

static mw_status scan(const mw_rows *rows, mw_row_sink *sink)
{
    mw_text text;
    mw_record record = {.separator = rows->separator};
    char *skipped = NULL;
    MW_TRY(mw_text_open(rows->reader, &text));
    if (((const delimited_rows *)rows)->has_separator_line)
        MW_TRY(mw_text_next_line(&text, &skipped, NULL));
    MW_TRY(scan_text(&text, &record, sink));
    mw_release(rows->reader->run, record.cells);
    mw_text_close(&text);
    return MW_OK;
}

static mw_status note_separator(mw_reader *reader, char separator)
{
    static const char *const names[] = {"comma", "semicolon", "tab", "bar", "spaces"};
    static const char named[] = ",;\t| ";
    const char *found = strchr(named, separator);
    const char *name = found ? names[found - named] : NULL;
    if (!name)
        MW_TRY(mw_format(reader->run, &name, "%c", separator));
    mw_reader_note(reader, "separator", name);
    return MW_OK;
}

mw_status mw_read_delimited(mw_reader *reader, mw_data *data)
{
    delimited_rows delimited = {.rows = {.scan = scan, .reader = reader}};
    mw_text text;
    MW_TRY(mw_text_open(reader, &text));
    MW_TRY(mw_find_separator(&text, &delimited.rows.separator, &delimited.has_separator_line));
    mw_text_close(&text);
    MW_TRY(note_separator(reader, delimited.rows.separator));
    return mw_rows_to_table_or_edges(&delimited.rows, data);
}
