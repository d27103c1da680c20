/* A copy of the input as an SPSS file, with the codebook that it had. */
#include "io/append/additions.h"

#include <glib.h>
#include <math.h>
#include <readstat.h>
#include <stdio.h>
#include <string.h>

/* SPSS's limits, in bytes, with room in a name for a number to tell it apart. */
enum { LONGEST_NAME = 64, NUMBER_ROOM = 9, LONGEST_TEXT = 32767, LONGEST_LABEL = 255 };

typedef struct export
{
    mw_writer *file;
    readstat_writer_t *writer;
    mw_column *columns;
    size_t n_columns, n_rows;
    mw_dictionary names; /* in lower case */
}
export;

static bool is_reserved(const char *name)
{
    static const char *const words[] = {"ALL", "AND", "BY",  "EQ", "GE", "GT",  "LE",
                                        "LT",  "NE",  "NOT", "OR", "TO", "WITH"};
    for (size_t i = 0; i < MW_COUNT(words); i++)
        if (g_ascii_strcasecmp(name, words[i]) == 0)
            return true;
    return false;
}

static mw_status make_name(export *e, const char *wanted, char name[LONGEST_NAME + 1])
{
    const size_t room = strlen(wanted) < LONGEST_NAME ? LONGEST_NAME : LONGEST_NAME - NUMBER_ROOM;
    char *end = name;
    if ((!g_unichar_isalpha(g_utf8_get_char(wanted)) && *wanted != '@') || is_reserved(wanted))
        *end++ = 'v';
    for (const char *at = wanted; *at && (size_t)(g_utf8_next_char(at) - wanted) < room;
         at = g_utf8_next_char(at)) {
        const bool is_allowed =
            g_unichar_isalnum(g_utf8_get_char(at)) || strchr("_@#$", *at) || (*at == '.' && at[1]);
        end += g_unichar_to_utf8(is_allowed ? g_utf8_get_char(at) : '_', end);
    }
    *end = '\0';
    for (const size_t n_before = e->names.count;;) {
        g_autofree char *lower = g_utf8_strdown(name, -1);
        MW_TRY(mw_dictionary_add(e->file->run, &e->names, lower, strlen(lower), &(int32_t){0}));
        if (e->names.count > n_before)
            return MW_OK;
        while (end - name > LONGEST_NAME - NUMBER_ROOM)
            end = g_utf8_prev_char(end);
        end += snprintf(end, NUMBER_ROOM, "_%d", (int)(n_before + 1) % 10000000);
    }
}

static void add_codebook(const export *e, const mw_codebook_entry *entry, const char *name,
                         readstat_variable_t *variable)
{
    static const readstat_measure_t measures[] = {READSTAT_MEASURE_UNKNOWN,
                                                  READSTAT_MEASURE_NOMINAL,
                                                  READSTAT_MEASURE_ORDINAL, READSTAT_MEASURE_SCALE};
    readstat_variable_set_measure(variable, measures[entry->measure]);
    if (entry->label)
        readstat_variable_set_label(variable, entry->label);
    if (entry->format && !entry->is_text)
        readstat_variable_set_format(variable, entry->format);
    for (const mw_missing_range *range = entry->missing; range < entry->missing + entry->n_missing;
         range++) {
        if (range->text)
            readstat_variable_add_missing_string_value(variable, range->text);
        else if (range->low == range->high)
            readstat_variable_add_missing_double_value(variable, range->low);
        else
            readstat_variable_add_missing_double_range(variable, range->low, range->high);
    }
    if (entry->labels.count == 0)
        return;
    readstat_label_set_t *set = readstat_add_label_set(
        e->writer, entry->is_text ? READSTAT_TYPE_STRING : READSTAT_TYPE_DOUBLE, name);
    for (const mw_value_label *item = entry->labels.item;
         item < entry->labels.item + entry->labels.count; item++) {
        if (entry->is_text)
            readstat_label_string_value(set, item->text_value ? item->text_value : "", item->label);
        else
            readstat_label_double_value(set, item->value, item->label);
    }
    readstat_variable_set_label_set(variable, set);
}

static size_t widest_text(const mw_column *column, const mw_codebook_entry *entry)
{
    size_t width = 1;
    for (size_t i = 0; i < column->levels.count; i++)
        width = MW_MAX(width, strlen(column->levels.text[i]));
    for (size_t i = 0; i < entry->labels.count; i++)
        if (entry->labels.item[i].text_value)
            width = MW_MAX(width, strlen(entry->labels.item[i].text_value));
    return width;
}

static mw_status add_variable(export *e, const mw_column *column, const mw_codebook_entry *entry)
{
    char name[LONGEST_NAME + 1];
    const size_t width = column->numbers ? 0 : widest_text(column, entry);
    if (width > LONGEST_TEXT)
        return mw_fail(
            e->file->run, MW_BAD_USAGE,
            "the column \"%.100s\" holds text longer than the %d bytes that SPSS allows. "
            "Append to a .csv file",
            column->name, LONGEST_TEXT);
    MW_TRY(make_name(e, column->name, name));
    readstat_variable_t *variable = readstat_add_variable(
        e->writer, name, column->numbers ? READSTAT_TYPE_DOUBLE : READSTAT_TYPE_STRING, width);
    if (strcmp(name, column->name) != 0 && strlen(column->name) <= LONGEST_LABEL)
        readstat_variable_set_label(variable, column->name);
    add_codebook(e, entry, name, variable);
    e->columns[e->n_columns++] = *column;
    return MW_OK;
}

/* Codes that --na declared keep their values, as user-defined missing ones, while SPSS has room. */
static mw_status restore_codes(const export *e, const mw_column *typed, mw_column *column,
                               mw_codebook_entry *entry)
{
    double *numbers;
    MW_NEW_UNSET(e->file->run, numbers, e->n_rows);
    for (size_t row = 0; row < e->n_rows; row++) {
        double code = NAN;
        numbers[row] = column->numbers[row];
        if (!isnan(numbers[row]) || !mw_text_at(typed, row) ||
            !mw_parse_number(mw_text_at(typed, row), &code))
            continue;
        int at = 0;
        while (at < entry->n_missing && entry->missing[at].low != code)
            at++;
        if (at == MW_MOST_MISSING_RANGES)
            continue;
        entry->missing[at] = (mw_missing_range){code, code, NULL};
        entry->n_missing = MW_MAX(entry->n_missing, at + 1);
        numbers[row] = code;
    }
    column->numbers = numbers;
    return MW_OK;
}

static mw_status add_variables(export *e, const mw_copy *copy)
{
    MW_NEW(e->file->run, e->columns, copy->typed->n_columns + copy->additions.n_columns);
    for (size_t c = 0; c < copy->typed->n_columns; c++) {
        const mw_column *typed = &copy->typed->columns[c],
                        *understood = &copy->understood->columns[c];
        mw_codebook_entry entry = copy->codebook ? copy->codebook[c] : (mw_codebook_entry){0};
        mw_column column = *typed;
        if (!copy->codebook && typed->codes && !understood->codes) {
            column = *understood;
            MW_TRY(restore_codes(e, typed, &column, &entry));
        } else if (entry.seconds_per_unit > 0 && !entry.format) {
            column = *understood; /* another program's dates, as text */
            entry = (mw_codebook_entry){.label = entry.label};
        }
        MW_TRY(add_variable(e, &column, &entry));
    }
    for (size_t c = 0; c < copy->additions.n_columns; c++)
        MW_TRY(add_variable(e, &copy->additions.columns[c], &(mw_codebook_entry){0}));
    return MW_OK;
}

static readstat_error_t write_row(const export *e, size_t row)
{
    readstat_error_t error = readstat_begin_row(e->writer);
    for (size_t c = 0; c < e->n_columns && error == READSTAT_OK; c++) {
        const mw_column *column = &e->columns[c];
        const readstat_variable_t *variable = readstat_get_variable(e->writer, (int)c);
        if (column->numbers ? isnan(column->numbers[row]) : !mw_text_at(column, row))
            error = readstat_insert_missing_value(e->writer, variable);
        else if (column->numbers)
            error = readstat_insert_double_value(e->writer, variable, column->numbers[row]);
        else
            error = readstat_insert_string_value(e->writer, variable, mw_text_at(column, row));
    }
    return error == READSTAT_OK ? readstat_end_row(e->writer) : error;
}

static ssize_t pass_bytes(const void *bytes, size_t count, void *file)
{
    mw_write_bytes(file, bytes, count);
    return ((mw_writer *)file)->status == MW_OK ? (ssize_t)count : -1;
}

static mw_status write_file(export *e, const char *name, const mw_copy *copy)
{
    MW_TRY(add_variables(e, copy));
    MW_TRY(mw_begin_file(e->file, name));
    readstat_set_data_writer(e->writer, pass_bytes);
    readstat_writer_set_compression(e->writer, READSTAT_COMPRESS_ROWS);
    readstat_error_t error = readstat_begin_writing_sav(e->writer, e->file, (long)e->n_rows);
    for (size_t row = 0; row < e->n_rows && error == READSTAT_OK; row++)
        error = write_row(e, row);
    if (error == READSTAT_OK)
        error = readstat_end_writing(e->writer);
    MW_TRY(mw_end_file(e->file));
    if (error != READSTAT_OK)
        return mw_fail(e->file->run, MW_BAD_DATA,
                       "the data do not fit an SPSS file (%s). Append to a .csv file",
                       readstat_error_message(error));
    return MW_OK;
}

mw_status mw_write_sav_copy(mw_writer *writer, const char *name, const mw_copy *copy)
{
    export e = {writer, readstat_writer_init(), .n_rows = copy->typed->n_rows};
    const mw_status status = write_file(&e, name, copy);
    readstat_writer_free(e.writer);
    return status;
}
