/* A table as CSV that is safe to open in a spreadsheet. */
#include "io/folder/writer.h"

#include "core/text.h"

#include <math.h>
#include <string.h>

/* A signed number or a lone sign, as in the classes -1 and +1, is no formula. */
static bool runs_as_formula(const char *text)
{
    while (*text == ' ')
        text++;
    if (*text != '+' && *text != '-')
        return *text == '=' || *text == '@' || *text == '\t' || *text == '\r';
    double number = 0.0;
    return text[1] != '\0' && !(mw_parse_number(text, &number) && isfinite(number));
}

static void write_quoted_content(mw_writer *writer, const char *text)
{
    for (; *text; text++) {
        if (*text == '"')
            mw_write_char(writer, '"');
        mw_write_char(writer, *text);
    }
    mw_write_char(writer, '"');
}

static void write_text(mw_writer *writer, const char *text)
{
    const size_t n_plain = strcspn(text, ",\"\r\n");
    const bool quoted = text[n_plain] != '\0';
    if (quoted)
        mw_write_char(writer, '"');
    if (runs_as_formula(text))
        mw_write_char(writer, '\'');
    if (quoted)
        write_quoted_content(writer, text);
    else
        mw_write_bytes(writer, text, n_plain);
}

static bool is_empty(const mw_column *column, size_t row)
{
    if (column->numbers)
        return isnan(column->numbers[row]);
    return column->codes[row] == MW_MISSING_CODE || !column->levels.text[column->codes[row]][0];
}

static void write_cell(mw_writer *writer, const mw_column *column, size_t row)
{
    if (column->numbers) {
        char *room = mw_writer_room(writer, MW_NUMBER_TEXT_SIZE);
        writer->n_buffered += mw_format_number(column->numbers[row], room);
    } else {
        write_text(writer, column->levels.text[column->codes[row]]);
    }
}

static void write_row(mw_writer *writer, const mw_table *table, size_t row)
{
    for (size_t i = 0; i < table->n_columns; i++) {
        if (!is_empty(&table->columns[i], row))
            write_cell(writer, &table->columns[i], row);
        else if (table->n_columns == 1)
            mw_write_bytes(writer, "\"\"", 2); /* readers skip a blank line */
        mw_write_char(writer, i + 1 < table->n_columns ? ',' : '\n');
    }
}

mw_status mw_write_csv(mw_writer *writer, const char *name, const mw_table *table)
{
    MW_TRY(mw_begin_file(writer, name));
    for (size_t i = 0; i < table->n_columns; i++) {
        write_text(writer, table->columns[i].name);
        mw_write_char(writer, i + 1 < table->n_columns ? ',' : '\n');
    }
    for (size_t row = 0; row < table->n_rows && writer->status == MW_OK; row++)
        write_row(writer, table, row);
    return mw_end_file(writer);
}
