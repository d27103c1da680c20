/* Reading a column's cells, and blaming one. */
#include "core/columns.h"

#include "core/checklist.h"
#include "core/dates.h"
#include "core/dictionary.h"
#include "core/text.h"
#include "core/where.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *mw_source_name(const mw_data *data)
{
    return data->source ? data->source : "the data";
}

static size_t row_number(const mw_run *run, const mw_data *data, size_t row)
{
    const mw_selection *selection = mw_selection_of(run, data);
    return 1 + (selection ? (size_t)selection->rows[row] : row);
}

const char *mw_name_row(const mw_run *run, const mw_data *data, size_t row,
                        char name[MW_ROW_NAME_SIZE])
{
    const uint32_t *lines = data->table.lines;
    snprintf(name, MW_ROW_NAME_SIZE, "%s %zu", lines ? "line" : "row",
             lines ? lines[row] : row_number(run, data, row));
    return name;
}

/* NULL for an empty cell. */
static const char *cell_text(const mw_column *column, size_t row, char number[MW_NUMBER_TEXT_SIZE])
{
    if (column->codes)
        return column->codes[row] == MW_MISSING_CODE ? NULL
                                                     : column->levels.text[column->codes[row]];
    if (isnan(mw_number_at(column, row)))
        return NULL;
    mw_format_number(mw_number_at(column, row), number);
    return number;
}

void mw_set_cell_message(mw_run *run, const mw_data *data, const mw_column *column, size_t row,
                         const char *format, ...)
{
    char cause[MW_MESSAGE_SIZE], place[MW_ROW_NAME_SIZE], number[MW_NUMBER_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *text = cell_text(column, row, number), *quote = text ? "\"" : "";
    mw_set_message(run, "%s, %s, column \"%.100s\": %s%.100s%s %s", mw_source_name(data),
                   mw_name_row(run, data, row, place), column->name, quote,
                   text ? text : "the empty cell", quote, cause);
}

static mw_status code_levels(mw_run *run, const mw_column *column, size_t n_rows, int32_t *codes,
                             mw_labels *levels)
{
    const char **text;
    int32_t *one_past_code; /* 0 until a level appears */
    MW_NEW_UNSET(run, text, MW_MIN(column->levels.count, n_rows));
    MW_NEW(run, one_past_code, column->levels.count);
    int32_t count = 0;
    for (size_t i = 0; i < n_rows; i++) {
        const int32_t level = column->codes[i];
        if (level != MW_MISSING_CODE && one_past_code[level] == 0) {
            text[count++] = column->levels.text[level];
            one_past_code[level] = count;
        }
        codes[i] = level == MW_MISSING_CODE ? level : one_past_code[level] - 1;
    }
    mw_release(run, one_past_code);
    *levels = (mw_labels){(size_t)count, text};
    return MW_OK;
}

/* Distinct numbers in order of appearance. Small whole ones, as most ids are, need no hashing. */
typedef struct number_coder {
    size_t count, n_small;
    double *values;
    int32_t *one_past_code; /* of each small number, and then of each entry of `others` */
    mw_dictionary others;
} number_coder;

static mw_status code_number(mw_run *run, number_coder *coder, double number, int32_t *code)
{
    size_t place = coder->n_small;
    if (number >= 0 && number < (double)coder->n_small && number == (int32_t)number) {
        place = (size_t)number;
    } else {
        MW_TRY(mw_dictionary_add(run, &coder->others, (const char *)&number, sizeof number, code));
        place += (size_t)*code;
    }
    if (coder->one_past_code[place] == 0) {
        coder->values[coder->count++] = number;
        coder->one_past_code[place] = (int32_t)coder->count;
    }
    *code = coder->one_past_code[place] - 1;
    return MW_OK;
}

static mw_status code_numbers(mw_run *run, const mw_column *column, size_t n_rows, int32_t *codes,
                              mw_labels *levels)
{
    number_coder coder = {.n_small = n_rows + 1};
    MW_NEW_UNSET(run, coder.values, n_rows);
    MW_NEW(run, coder.one_past_code, coder.n_small + n_rows);
    for (size_t i = 0; i < n_rows; i++) {
        const double number = mw_number_at(column, i) + 0.0; /* which makes -0 into 0 */
        codes[i] = MW_MISSING_CODE;
        if (!isnan(number))
            MW_TRY(code_number(run, &coder, number, &codes[i]));
    }
    mw_release(run, coder.one_past_code);
    mw_release(run, coder.others.slots);
    const char **text;
    char *end;
    MW_NEW_UNSET(run, text, coder.count);
    MW_NEW_UNSET(run, end, coder.count * MW_NUMBER_TEXT_SIZE);
    for (size_t level = 0; level < coder.count; level++) {
        text[level] = end;
        end += mw_format_number(coder.values[level], end) + 1;
    }
    mw_release(run, coder.values);
    *levels = (mw_labels){coder.count, text};
    return MW_OK;
}

mw_status mw_column_as_factor(mw_run *run, const mw_data *data, const mw_column *column,
                              mw_factor *factor)
{
    const size_t n_rows = data->table.n_rows;
    int32_t *codes;
    MW_NEW_UNSET(run, codes, n_rows);
    *factor = (mw_factor){.codes = codes};
    MW_TRY(
        (column->codes ? code_levels : code_numbers)(run, column, n_rows, codes, &factor->levels));
    for (size_t i = 0; i < n_rows; i++)
        factor->n_missing += codes[i] == MW_MISSING_CODE;
    return MW_OK;
}

static bool is_among(const char *text, mw_labels words)
{
    for (size_t i = 0; i < words.count; i++)
        if (mw_same_ignoring_case(text, words.text[i]))
            return true;
    return false;
}

mw_cell_kind mw_read_cell(const char *text, double *number)
{
    if (mw_parse_number(text, number))
        return MW_CELL_NUMBER;
    *number = NAN;
    /* Most labels hold a digit or are long, and none of the words below does or is. */
    if (strcspn(text, "0123456789") < strlen(text) || strlen(text) > strlen("#NULL!"))
        return MW_CELL_WORD;
    if (is_among(text, MW_LABELS_OF("", "NA", "NaN", "#N/A", "#NULL!", ".")))
        return MW_CELL_MISSING;
    const bool is_yes = is_among(text, MW_LABELS_OF("yes", "true"));
    if (!is_yes && !is_among(text, MW_LABELS_OF("no", "false")))
        return MW_CELL_WORD;
    *number = is_yes;
    return MW_CELL_BINARY_WORD;
}

mw_status mw_count_cell_kinds(mw_run *run, const mw_data *data, const mw_column *column,
                              size_t counts[MW_N_CELL_KINDS])
{
    unsigned char *kinds;
    MW_NEW_UNSET(run, kinds, column->levels.count);
    const mw_spelling *spelling = mw_spelling_of(column);
    double number;
    for (size_t level = 0; level < column->levels.count; level++)
        kinds[level] =
            (unsigned char)mw_read_spelt_cell(spelling, column->levels.text[level], &number);
    memset(counts, 0, MW_N_CELL_KINDS * sizeof *counts);
    for (size_t i = 0; i < data->table.n_rows; i++)
        counts[column->codes[i] == MW_MISSING_CODE ? MW_CELL_MISSING : kinds[column->codes[i]]]++;
    mw_release(run, kinds);
    return MW_OK;
}

mw_status mw_raise_doubt(mw_run *run, const char *doubt)
{
    return doubt ? mw_fail(run, MW_BAD_DATA, "%s", doubt) : MW_OK;
}

mw_status mw_parse_column(mw_run *run, const mw_data *data, const mw_column *column,
                          bool binary_words, mw_column *numeric)
{
    *numeric = *column;
    MW_TRY(mw_raise_doubt(run, column->doubt));
    if (column->numbers)
        return MW_OK;
    const bool holds_dates =
        column->levels.count > 0 && mw_parse_date(column->levels.text[0], &(double){0}) &&
        mw_parse_date(column->levels.text[column->levels.count - 1], &(double){0});
    const mw_spelling *spelling = binary_words ? mw_spelling_of(column) : NULL;
    const double blank = mw_value_of_blank(run, spelling);
    double *numbers, *level_values;
    bool *is_word;
    MW_NEW_UNSET(run, numbers, data->table.n_rows);
    MW_NEW_UNSET(run, level_values, column->levels.count);
    MW_NEW_UNSET(run, is_word, column->levels.count);
    for (size_t level = 0; level < column->levels.count; level++) {
        const mw_cell_kind kind =
            mw_read_spelt_cell(spelling, column->levels.text[level], &level_values[level]);
        is_word[level] = kind == MW_CELL_WORD || (kind == MW_CELL_BINARY_WORD && !binary_words);
        if (holds_dates && kind != MW_CELL_MISSING)
            is_word[level] = !mw_parse_date(column->levels.text[level], &level_values[level]);
    }
    for (size_t i = 0; i < data->table.n_rows; i++) {
        const int32_t code = column->codes[i];
        if (code != MW_MISSING_CODE && is_word[code])
            return mw_fail_at_cell(run, data, column, i,
                                   "is not %s. Correct it, declare it missing with --na, or leave "
                                   "the column out with --drop",
                                   binary_words ? "a number, or a yes or no" : "a number");
        numbers[i] = code == MW_MISSING_CODE ? blank : level_values[code];
    }
    mw_release(run, is_word);
    mw_release(run, level_values);
    numeric->numbers = numbers;
    numeric->stride = 1;
    return MW_OK;
}

mw_status mw_fail_at_infinity(mw_run *run, const mw_data *data, const mw_column *column, size_t row)
{
    return mw_fail_at_cell(run, data, column, row,
                           "is infinite. Correct it, or empty the cell to make it missing");
}

mw_status mw_column_as_numbers(mw_run *run, const mw_data *data, const mw_column *column,
                               mw_column *numeric)
{
    MW_TRY(mw_parse_column(run, data, column, false, numeric));
    for (size_t i = 0; i < data->table.n_rows; i++)
        if (isinf(mw_number_at(numeric, i)))
            return mw_fail_at_infinity(run, data, numeric, i);
    return MW_OK;
}

/* The sets that the distinct cells spell. */
static mw_status split_levels(mw_run *run, mw_labels cells, mw_sets *sets)
{
    size_t *start, most_members = 0;
    for (size_t i = 0; i < cells.count; i++)
        most_members += strlen(cells.text[i]) / 2 + 1;
    int32_t *codes;
    size_t *one_past_last_cell; /* that held each member */
    MW_NEW(run, start, cells.count + 1);
    MW_NEW_UNSET(run, codes, most_members);
    MW_NEW(run, one_past_last_cell, most_members);
    mw_dictionary dictionary = {0};
    for (size_t i = 0, end = 0; i < cells.count; start[++i] = end) {
        mw_labels members;
        MW_TRY(mw_split(run, cells.text[i], '|', &members));
        for (size_t m = 0; m < members.count; m++) {
            int32_t code;
            MW_TRY(mw_dictionary_add(run, &dictionary, members.text[m], strlen(members.text[m]),
                                     &code));
            if (one_past_last_cell[code] != i + 1)
                codes[end++] = code;
            one_past_last_cell[code] = i + 1;
        }
    }
    *sets = (mw_sets){start, codes, mw_dictionary_labels(&dictionary)};
    return MW_OK;
}

mw_status mw_column_as_sets(mw_run *run, const mw_data *data, const mw_column *column,
                            mw_sets *sets)
{
    const size_t n_rows = data->table.n_rows;
    mw_factor cells;
    mw_sets of_cell;
    MW_TRY(mw_column_as_factor(run, data, column, &cells));
    MW_TRY(split_levels(run, cells.levels, &of_cell));
    size_t *start;
    MW_NEW(run, start, n_rows + 1);
    for (size_t i = 0; i < n_rows; i++) {
        const int32_t cell = cells.codes[i];
        start[i + 1] =
            start[i] +
            (cell == MW_MISSING_CODE ? 0 : of_cell.start[cell + 1] - of_cell.start[cell]);
    }
    int32_t *codes;
    MW_NEW_UNSET(run, codes, start[n_rows]);
    for (size_t i = 0; i < n_rows; i++)
        for (size_t m = 0; m < start[i + 1] - start[i]; m++)
            codes[start[i] + m] = of_cell.codes[of_cell.start[cells.codes[i]] + m];
    mw_release(run, cells.codes);
    *sets = (mw_sets){start, codes, of_cell.levels};
    return MW_OK;
}

typedef struct label_keys {
    mw_labels labels;
    const double *numbers; /* NULL unless all labels are numbers */
} label_keys;

static int compare_labels(const void *left, const void *right, void *argument)
{
    const label_keys *keys = argument;
    const int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    if (keys->numbers && keys->numbers[a] != keys->numbers[b])
        return keys->numbers[a] < keys->numbers[b] ? -1 : 1;
    const int order = strcmp(keys->labels.text[a], keys->labels.text[b]);
    return order != 0 ? order : a - b;
}

mw_status mw_sort_labels(mw_run *run, mw_labels labels, int32_t **order)
{
    double *numbers;
    MW_NEW_UNSET(run, *order, labels.count);
    MW_NEW_UNSET(run, numbers, labels.count);
    label_keys keys = {labels, numbers};
    for (size_t i = 0; i < labels.count; i++) {
        (*order)[i] = (int32_t)i;
        if (keys.numbers && !mw_parse_number(labels.text[i], &numbers[i]))
            keys.numbers = NULL;
    }
    qsort_r(*order, labels.count, sizeof **order, compare_labels, &keys);
    mw_release(run, numbers);
    return MW_OK;
}
