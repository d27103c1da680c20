/* A table as CSV that is safe to open in a spreadsheet. */
#include "io/folder/writer.h"

#include "core/parallel.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { CELLS_PER_BLOCK = 2048, BLOCKS_AT_ONCE = 16 };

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

/* The numbers of some rows as text, column by column. They are spelt on all threads. */
typedef struct spelling {
    const mw_table *table;
    size_t first_row, n_rows;
    char (*text)[MW_NUMBER_TEXT_SIZE];
    unsigned char *length;
} spelling;

static mw_status spell_numbers(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const spelling *rows = argument;
    for (size_t j = 0; j < rows->table->n_columns; j++) {
        const double *numbers = rows->table->columns[j].numbers;
        for (size_t i = begin; numbers && i < end; i++) {
            const size_t cell = j * rows->n_rows + i;
            const double number = numbers[rows->first_row + i];
            rows->length[cell] = isnan(number) ? 0 : mw_format_number(number, rows->text[cell]);
        }
    }
    return MW_OK;
}

static void write_row(mw_writer *writer, const spelling *rows, size_t i)
{
    const mw_table *table = rows->table;
    const size_t row = rows->first_row + i;
    for (size_t j = 0; j < table->n_columns; j++) {
        const mw_column *column = &table->columns[j];
        const size_t cell = j * rows->n_rows + i;
        if (is_empty(column, row)) {
            /* Readers skip a blank line. */
            mw_write_bytes(writer, "\"\"", table->n_columns == 1 ? 2 : 0);
        } else if (column->numbers) {
            memcpy(mw_writer_room(writer, sizeof *rows->text), rows->text[cell],
                   sizeof *rows->text);
            writer->n_buffered += rows->length[cell];
        } else {
            write_text(writer, column->levels.text[column->codes[row]]);
        }
        mw_write_char(writer, j + 1 < table->n_columns ? ',' : '\n');
    }
}

mw_status mw_write_csv(mw_writer *writer, const char *name, const mw_table *table)
{
    mw_run *run = writer->run;
    const size_t mark = mw_mark(run);
    const size_t block_size = 1 + CELLS_PER_BLOCK / MW_MAX(table->n_columns, 1);
    const size_t most_rows = MW_MIN(BLOCKS_AT_ONCE * block_size, table->n_rows);
    spelling rows = {table};
    MW_NEW_UNSET(run, rows.text, most_rows * table->n_columns);
    MW_NEW_UNSET(run, rows.length, most_rows * table->n_columns);
    MW_TRY(mw_begin_file(writer, name));
    for (size_t j = 0; j < table->n_columns; j++) {
        write_text(writer, table->columns[j].name);
        mw_write_char(writer, j + 1 < table->n_columns ? ',' : '\n');
    }
    for (; rows.first_row < table->n_rows && writer->status == MW_OK; rows.first_row += most_rows) {
        rows.n_rows = MW_MIN(most_rows, table->n_rows - rows.first_row);
        writer->status = mw_parallel_for(run, rows.n_rows, block_size, spell_numbers, &rows);
        for (size_t i = 0; i < rows.n_rows && writer->status == MW_OK; i++)
            write_row(writer, &rows, i);
    }
    mw_rewind(run, mark);
    return mw_end_file(writer);
}
