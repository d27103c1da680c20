#include "io/read/draft.h"

#include <math.h>
#include <string.h>

/* A long table has a column for each mode, and one for the values. */
enum { WIDEST_LONG_TABLE = MW_MAX_MODES + 1 };

mw_status mw_begin_draft(mw_reader *reader, size_t n_columns, mw_data *data, mw_draft_table *table)
{
    *table = (mw_draft_table){.reader = reader, .data = data};
    MW_NEW(reader->run, table->columns, n_columns);
    MW_NEW(reader->run, table->drafts, n_columns);
    data->kind = MW_TABLE;
    data->table = (mw_table){.n_columns = n_columns, .columns = table->columns};
    return MW_OK;
}

mw_status mw_find_present_columns(const mw_draft_table *table, const char *list,
                                  mw_column_list *columns)
{
    mw_run *run = table->reader->run;
    mw_status status = mw_find_columns(run, table->data, "", list, columns);
    if (status != MW_BAD_USAGE)
        return status;
    mw_labels items;
    const char *present = "";
    MW_TRY(mw_split(run, list, ',', &items));
    for (size_t i = 0; i < items.count; i++) {
        const size_t mark = mw_mark(run);
        status = mw_find_columns(run, table->data, "", items.text[i], columns);
        mw_rewind(run, mark);
        if (status == MW_NO_MEMORY)
            return status;
        if (status == MW_OK && !strchr(items.text[i], ','))
            MW_TRY(mw_format(run, &present, "%s,%s", present, items.text[i]));
    }
    return mw_find_columns(run, table->data, "", *present ? present : NULL, columns);
}

mw_status mw_find_label_columns(mw_draft_table *table)
{
    const mw_reader *reader = table->reader;
    const size_t n_columns = table->data->table.n_columns;
    if (!mw_option_in_force(reader, "split-columns") &&
        (reader->forms & (MW_TAKES_ARRAY | MW_TAKES_PROXIMITIES | MW_TAKES_GRAPH)) &&
        !(reader->forms & MW_TAKES_TABLE) && n_columns <= WIDEST_LONG_TABLE)
        for (size_t c = 0; c + 1 < n_columns; c++)
            table->drafts[c].is_label = true;
    table->drafts[0].is_label |= !*table->columns[0].name;
    const mw_method *method = reader->fitted ? mw_method_find(reader->fitted->method) : NULL;
    mw_option rows[MW_MAX_OPTIONS] = {0};
    if (reader->action)
        mw_action_options(method ? &method->fit : reader->action, rows);
    for (const mw_option *row = rows; row->name; row++) {
        mw_column_list named = {0};
        if (row->columns == MW_NAMES_LABEL_COLUMNS)
            MW_TRY(mw_find_present_columns(table, mw_option_in_force(reader, row->name), &named));
        for (size_t i = 0; i < named.count; i++)
            table->drafts[named.column[i] - table->columns].is_label = true;
    }
    return MW_OK;
}

mw_status mw_allowed_marks(mw_reader *reader, unsigned *marks)
{
    const char *given = reader->file->decimal;
    if (!given)
        *marks = MW_FITS_BOTH;
    else if (strcmp(given, ".") == 0 || mw_same_ignoring_case(given, "point"))
        *marks = MW_FITS_POINT;
    else if (strcmp(given, ",") == 0 || mw_same_ignoring_case(given, "comma"))
        *marks = MW_FITS_COMMA;
    else
        return mw_fail(reader->run, MW_BAD_USAGE,
                       "--decimal \"%s\" is not a decimal mark. Give point or comma", given);
    return MW_OK;
}

mw_status mw_rename_levels(mw_draft_table *table, size_t column, const char *const *texts)
{
    mw_run *run = table->reader->run;
    mw_draft_column *draft = &table->drafts[column];
    const size_t n_levels = draft->texts.count;
    if (n_levels == 0 || memcmp(texts, draft->texts.text, n_levels * sizeof *texts) == 0)
        return MW_OK;
    mw_dictionary renamed = {0};
    int32_t *code_of;
    MW_NEW_UNSET(run, code_of, n_levels);
    for (size_t i = 0; i < n_levels; i++) {
        code_of[i] = MW_MISSING_CODE;
        if (texts[i])
            MW_TRY(mw_dictionary_add(run, &renamed, texts[i], strlen(texts[i]), &code_of[i]));
    }
    for (size_t row = 0; row < table->data->table.n_rows; row++)
        if (draft->codes[row] != MW_MISSING_CODE)
            draft->codes[row] = code_of[draft->codes[row]];
    mw_release(run, code_of);
    mw_release(run, draft->texts.slots);
    mw_release(run, draft->texts.text);
    draft->texts = renamed;
    table->columns[column].levels = mw_dictionary_labels(&renamed);
    return MW_OK;
}

mw_status mw_keep_doubt(mw_run *run, mw_column *column)
{
    return column->doubt ? MW_OK : mw_format(run, &column->doubt, "%s", run->error->message);
}

size_t mw_first_row_of(const mw_column *column, int32_t code)
{
    size_t row = 0;
    while (column->codes[row] != code)
        row++;
    return row;
}

/* Numbers that a worksheet stores among texts are spelled out, as they would be in a CSV file. */
static mw_status spell_numbers(mw_run *run, mw_draft_column *draft, size_t n_rows)
{
    for (size_t row = 0; row < n_rows; row++) {
        char text[MW_NUMBER_TEXT_SIZE];
        if (!isnan(draft->numbers[row]))
            MW_TRY(mw_dictionary_add(run, &draft->texts, text,
                                     mw_format_number(draft->numbers[row], text),
                                     &draft->codes[row]));
    }
    return MW_OK;
}

static mw_status tidy_levels(mw_draft_table *table, size_t column)
{
    mw_run *run = table->reader->run;
    const mw_dictionary *levels = &table->drafts[column].texts;
    const char **texts;
    MW_NEW_UNSET(run, texts, levels->count);
    for (size_t i = 0; i < levels->count; i++) {
        MW_TRY(mw_tidy_label(run, levels->text[i], &texts[i]));
        if (!*texts[i] || (*texts[i] == '#' && mw_means_missing(texts[i], strlen(texts[i]))))
            texts[i] = NULL;
    }
    MW_TRY(mw_rename_levels(table, column, texts));
    mw_release(run, texts);
    return MW_OK;
}

mw_status mw_finish_draft(mw_draft_table *table)
{
    mw_run *run = table->reader->run;
    const mw_table *whole = &table->data->table;
    for (size_t c = 0; c < whole->n_columns; c++) {
        mw_draft_column *draft = &table->drafts[c];
        if (draft->codes && draft->numbers)
            MW_TRY(spell_numbers(run, draft, whole->n_rows));
        table->columns[c] = (mw_column){.name = table->columns[c].name,
                                        .numbers = draft->codes ? NULL : draft->numbers,
                                        .stride = 1,
                                        .codes = draft->codes,
                                        .levels = mw_dictionary_labels(&draft->texts)};
        if (draft->codes && !table->reader->verbatim)
            MW_TRY(tidy_levels(table, c));
    }
    if (!table->reader->verbatim) {
        MW_TRY(mw_settle_declared_words(table));
        MW_TRY(mw_convert_numbers(table));
        MW_TRY(mw_convert_dates(table));
        MW_TRY(mw_settle_missing_codes(table));
        MW_TRY(mw_warn_of_near_twins(table));
    }
    for (size_t c = 0; c < whole->n_columns; c++)
        mw_release(run, table->drafts[c].texts.slots);
    mw_release(run, table->drafts);
    return MW_OK;
}
