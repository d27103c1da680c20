#include "core/options.h"

#include "core/columns.h"
#include "core/result.h"

#include <math.h>
#include <string.h>

static size_t size_of_field(mw_option_kind kind)
{
    static const size_t sizes[] = {[MW_OPTION_FLAG] = sizeof(bool),
                                   [MW_OPTION_INTEGER] = sizeof(int),
                                   [MW_OPTION_LONG] = sizeof(int64_t),
                                   [MW_OPTION_NUMBER] = sizeof(double),
                                   [MW_OPTION_MAYBE_INTEGER] = sizeof(mw_maybe_integer),
                                   [MW_OPTION_MAYBE_NUMBER] = sizeof(mw_maybe_number),
                                   [MW_OPTION_CHOICE] = sizeof(unsigned),
                                   [MW_OPTION_TEXT] = sizeof(const char *),
                                   [MW_OPTION_SIZES] = sizeof(mw_sizes),
                                   [MW_OPTION_GRID] = sizeof(mw_grid),
                                   [MW_OPTION_NUMBERS] = sizeof(mw_numbers),
                                   [MW_OPTION_DATA] = sizeof(const void *)};
    return sizes[kind];
}

static const void *field_of(const mw_option *row, const void *options)
{
    return (const char *)options + row->offset;
}

void mw_options_reset(const mw_option *rows, void *options)
{
    for (const mw_option *row = rows; row->name; row++) {
        memset((char *)options + row->offset, 0, size_of_field(row->kind));
        if (row->fallback)
            mw_option_parse(row, row->fallback, options, NULL);
    }
}

const mw_option *mw_option_find(const mw_option *rows, const char *name)
{
    for (const mw_option *row = rows; row && row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

void mw_option_set_data(const mw_option *row, const mw_data *data, void *options)
{
    *(const mw_data **)((char *)options + row->offset) = data;
}

const mw_data *mw_option_data(const mw_option *row, const void *options)
{
    return row->kind == MW_OPTION_DATA ? *(const mw_data *const *)field_of(row, options) : NULL;
}

const char *mw_option_text(const mw_option *row, const void *options)
{
    return row->kind == MW_OPTION_TEXT ? *(const char *const *)field_of(row, options) : NULL;
}

/* The numbers that a field holds: none if it is not numeric, or says that it is not given. */
static mw_numbers numbers_in(mw_option_kind kind, const void *field)
{
    const mw_maybe_integer *integer = field;
    const mw_maybe_number *number = field;
    const mw_grid *grid = field;
    const mw_sizes *sizes = field;
    mw_numbers numbers = {0};
    switch (kind) {
    case MW_OPTION_INTEGER:
        return (mw_numbers){1, {*(const int *)field}};
    case MW_OPTION_LONG:
        return (mw_numbers){1, {(double)*(const int64_t *)field}};
    case MW_OPTION_NUMBER:
        return (mw_numbers){1, {*(const double *)field}};
    case MW_OPTION_MAYBE_INTEGER:
        return (mw_numbers){integer->given, {integer->value}};
    case MW_OPTION_MAYBE_NUMBER:
        return (mw_numbers){number->given, {number->value}};
    case MW_OPTION_GRID:
        return (mw_numbers){2, {grid->width, grid->height}};
    case MW_OPTION_NUMBERS:
        return *(const mw_numbers *)field;
    case MW_OPTION_SIZES:
        for (int i = 0; i < MW_MIN(sizes->count, MW_MAX_MODES); i++) {
            numbers.value[numbers.count++] = sizes->range[i].from;
            numbers.value[numbers.count++] = sizes->range[i].to;
        }
        return numbers;
    default:
        return numbers;
    }
}

bool mw_option_is_given(const mw_option *row, const void *options)
{
    const unsigned char *field = field_of(row, options);
    /* These kinds start with the flag or count that tells. */
    const size_t size =
        row->kind == MW_OPTION_MAYBE_INTEGER || row->kind == MW_OPTION_MAYBE_NUMBER ? sizeof(bool)
        : row->kind == MW_OPTION_SIZES || row->kind == MW_OPTION_NUMBERS            ? sizeof(int)
                                                                         : size_of_field(row->kind);
    for (size_t i = 0; i < size; i++)
        if (field[i])
            return true;
    return false;
}

static mw_status check_bounds(mw_run *run, const mw_option *row, double value)
{
    if (!isfinite(value))
        return mw_fail(run, MW_BAD_USAGE, "--%s must be a finite number", row->name);
    if (row->min == 0.0 && row->max == 0.0 && !row->above_min)
        return MW_OK;
    if (value < row->min || (row->above_min && value == row->min))
        return mw_fail(run, MW_BAD_USAGE, "--%s must be %s %.15g, not %.15g", row->name,
                       row->above_min ? "above" : "at least", row->min, value);
    if (row->max > row->min && value > row->max)
        return mw_fail(run, MW_BAD_USAGE, "--%s must be at most %.15g, not %.15g", row->name,
                       row->max, value);
    return MW_OK;
}

static unsigned count_choices(const mw_option *row)
{
    unsigned count = 0;
    while (row->choices[count])
        count++;
    return count;
}

mw_status mw_check_option_range(mw_run *run, const mw_option *row, const void *field)
{
    if ((row->kind == MW_OPTION_CHOICE && *(const unsigned *)field >= count_choices(row)) ||
        (row->kind == MW_OPTION_SIZES && *(const unsigned *)field > MW_MAX_MODES) ||
        (row->kind == MW_OPTION_NUMBERS && *(const unsigned *)field > MW_MAX_NUMBERS))
        return mw_fail(run, MW_BAD_USAGE, "the field of --%s holds no valid value", row->name);
    const mw_numbers numbers = numbers_in(row->kind, field);
    for (int i = 0; i < numbers.count; i++) {
        MW_TRY(check_bounds(run, row, numbers.value[i]));
        if (row->kind == MW_OPTION_SIZES && i % 2 == 1 && numbers.value[i] < numbers.value[i - 1])
            return mw_fail(run, MW_BAD_USAGE, "--%s needs the smaller end of a range first: %g:%g",
                           row->name, numbers.value[i], numbers.value[i - 1]);
    }
    return MW_OK;
}

mw_status mw_check_options(mw_run *run, const mw_option *rows, const void *options)
{
    for (const mw_option *row = rows; row->name; row++) {
        const bool is_given = mw_option_is_given(row, options);
        if (row->required && !is_given)
            return mw_fail(run, MW_BAD_USAGE, "--%s is required: %s", row->name, row->help);
        if (is_given || row->fallback)
            MW_TRY(mw_check_option_range(run, row, field_of(row, options)));
    }
    return MW_OK;
}

/* A field of several numbers, as a user would type it. */
static mw_status write_numbers(mw_run *run, mw_option_kind kind, const mw_numbers *numbers,
                               const char **text)
{
    char *end;
    MW_NEW(run, end, (size_t)numbers->count * MW_NUMBER_TEXT_SIZE + 1);
    *text = end;
    for (int i = 0; i < numbers->count; i++) {
        const bool ends_range = kind == MW_OPTION_SIZES && i % 2 == 1;
        if (ends_range && numbers->value[i] == numbers->value[i - 1])
            continue;
        if (i > 0)
            end = stpcpy(end, ends_range ? ":" : kind == MW_OPTION_GRID ? "x" : ",");
        end += mw_format_number(numbers->value[i], end);
    }
    return MW_OK;
}

static mw_status describe_numbers(mw_run *run, const mw_option *row, const void *field,
                                  mw_value *value)
{
    const mw_numbers numbers = numbers_in(row->kind, field);
    const bool is_one_size =
        row->kind == MW_OPTION_SIZES && numbers.count == 2 && numbers.value[0] == numbers.value[1];
    if (numbers.count > 1 && !is_one_size)
        return write_numbers(run, row->kind, &numbers, &value->text);
    const bool is_whole = row->kind != MW_OPTION_NUMBER && row->kind != MW_OPTION_MAYBE_NUMBER &&
                          row->kind != MW_OPTION_NUMBERS;
    value->kind = is_whole ? MW_VALUE_INTEGER : MW_VALUE_NUMBER;
    value->number = numbers.value[0];
    return MW_OK;
}

mw_status mw_describe_option(mw_run *run, const mw_option *row, const void *options,
                             mw_value *value)
{
    const void *field = field_of(row, options);
    *value = (mw_value){.name = row->name, .kind = MW_VALUE_TEXT};
    if (row->kind == MW_OPTION_FLAG)
        *value = (mw_value){row->name, MW_VALUE_FLAG, .number = *(const bool *)field};
    else if (row->kind == MW_OPTION_CHOICE)
        value->text = row->choices[*(const unsigned *)field];
    else if (row->kind == MW_OPTION_TEXT)
        value->text = *(const char *const *)field;
    else if (row->kind == MW_OPTION_DATA && mw_option_is_given(row, options))
        value->text = mw_source_name(mw_option_data(row, options));
    else if (row->fallback || mw_option_is_given(row, options))
        MW_TRY(describe_numbers(run, row, field, value));
    if (value->kind == MW_VALUE_TEXT && (!value->text || !*value->text))
        *value = (mw_value){.name = row->name};
    return MW_OK;
}

mw_status mw_record_options(mw_run *run, const mw_option *rows, const void *options)
{
    for (const mw_option *row = rows; row->name; row++) {
        mw_value value;
        MW_TRY(mw_describe_option(run, row, options, &value));
        MW_TRY(mw_record_option(run, value));
    }
    return MW_OK;
}
