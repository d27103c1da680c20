/* A table as CSV that is safe to open in a spreadsheet. */
#include "io/folder/writer.h"

#include "core/parallel.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { BLOCK_ROOM = 1 << 17, BLOCKS_AT_ONCE = 32 };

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

/* With its separator, and with quotes, an apostrophe and every character doubled. */
static size_t room_for(const char *text)
{
    return 2 * strlen(text) + 4;
}

/* Each `spell` returns the end of what it wrote. */
static char *spell_text(char *next, const char *text)
{
    const size_t n_plain = strcspn(text, ",\"\r\n");
    const bool quoted = text[n_plain] != '\0';
    if (quoted)
        *next++ = '"';
    if (runs_as_formula(text))
        *next++ = '\'';
    if (!quoted)
        return mempcpy(next, text, n_plain);
    for (; *text; *next++ = *text++)
        if (*text == '"')
            *next++ = '"';
    *next++ = '"';
    return next;
}

static char *spell_row(char *next, const mw_table *table, size_t row)
{
    const char *const start = next;
    for (size_t j = 0; j < table->n_columns; j++) {
        const mw_column *column = &table->columns[j];
        if (j > 0)
            *next++ = ',';
        if (column->numbers && !isnan(column->numbers[row]))
            next += mw_format_number(column->numbers[row], next);
        else if (!column->numbers && column->codes[row] != MW_MISSING_CODE)
            next = spell_text(next, column->levels.text[column->codes[row]]);
    }
    /* Readers skip a blank line. */
    if (next == start)
        next = stpcpy(next, "\"\"");
    *next++ = '\n';
    return next;
}

static size_t room_for_row(const mw_table *table)
{
    size_t room = room_for("");
    for (size_t j = 0; j < table->n_columns; j++) {
        const mw_column *column = &table->columns[j];
        size_t most = column->numbers ? MW_NUMBER_TEXT_SIZE + 1 : 1;
        for (size_t i = 0; !column->numbers && i < column->levels.count; i++)
            most = MW_MAX(most, room_for(column->levels.text[i]));
        room += most;
    }
    return room;
}

/* Blocks of rows are spelt on all threads. */
typedef struct batch {
    const mw_table *table;
    size_t first_row, rows_per_block, block_room;
    char *text;
    size_t length[BLOCKS_AT_ONCE];
} batch;

static mw_status spell_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    batch *rows = argument;
    const size_t block = begin / rows->rows_per_block;
    char *const start = rows->text + block * rows->block_room, *next = start;
    for (size_t i = begin; i < end; i++)
        next = spell_row(next, rows->table, rows->first_row + i);
    rows->length[block] = (size_t)(next - start);
    return MW_OK;
}

static mw_status write_header(mw_writer *writer, const mw_table *table)
{
    for (size_t j = 0; j < table->n_columns; j++) {
        char *text;
        MW_NEW_UNSET(writer->run, text, room_for(table->columns[j].name));
        char *end = spell_text(text, table->columns[j].name);
        *end++ = j + 1 < table->n_columns ? ',' : '\n';
        mw_write_bytes(writer, text, (size_t)(end - text));
        mw_release(writer->run, text);
    }
    return writer->status;
}

static mw_status write_rows(mw_writer *writer, const mw_table *table)
{
    const size_t row_room = room_for_row(table);
    batch rows = {table, .rows_per_block = MW_MIN(BLOCK_ROOM / row_room, table->n_rows) + 1};
    rows.block_room = rows.rows_per_block * row_room;
    const size_t most_rows = MW_MIN(BLOCKS_AT_ONCE * rows.rows_per_block, table->n_rows);
    MW_NEW_UNSET(writer->run, rows.text, most_rows * row_room);
    for (; rows.first_row < table->n_rows && writer->status == MW_OK; rows.first_row += most_rows) {
        const size_t n_rows = MW_MIN(most_rows, table->n_rows - rows.first_row);
        MW_TRY(mw_parallel_for(writer->run, n_rows, rows.rows_per_block, spell_block, &rows));
        for (size_t block = 0; block < mw_count_blocks(n_rows, rows.rows_per_block); block++)
            mw_write_bytes(writer, rows.text + block * rows.block_room, rows.length[block]);
    }
    return writer->status;
}

mw_status mw_write_csv(mw_writer *writer, const char *name, const mw_table *table)
{
    const size_t mark = mw_mark(writer->run);
    MW_TRY(mw_begin_file(writer, name));
    writer->status = write_header(writer, table);
    if (writer->status == MW_OK)
        writer->status = write_rows(writer, table);
    mw_rewind(writer->run, mark);
    return mw_end_file(writer);
}
