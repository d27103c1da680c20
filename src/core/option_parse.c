/* From an option's text to its field. */
#include "core/options.h"
#include "core/text.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct typed_option {
    const mw_option *row;
    const char *text;
    void *field;
} typed_option;

static mw_status fail_to_parse(mw_run *run, const typed_option *option, const char *expected)
{
    return mw_fail(run, MW_BAD_USAGE, "--%s needs %s, not \"%.200s\"", option->row->name, expected,
                   option->text);
}

static bool parse_finite(const char *text, double *number)
{
    return mw_parse_number(text, number) && isfinite(*number);
}

/* Also in forms such as 1e6, which is how R writes a million. */
static bool parse_whole(const char *text, double largest, int64_t *whole)
{
    double number;
    if (!parse_finite(text, &number) || number != floor(number) || fabs(number) > largest)
        return false;
    *whole = (int64_t)number;
    return true;
}

static bool parse_int(const char *text, int *value)
{
    int64_t whole;
    if (!parse_whole(text, INT_MAX, &whole))
        return false;
    *value = (int)whole;
    return true;
}

/* "3" gives 3 and 3; "1:6" gives 1 and 6, if `separators` holds the colon. */
static bool parse_pair(const char *text, const char *separators, int *first, int *second)
{
    char head[MW_NUMBER_TEXT_SIZE] = "";
    const size_t length = strcspn(text, separators);
    if (length >= sizeof head)
        return false;
    return parse_int(memcpy(head, text, length), first) &&
           parse_int(text[length] ? text + length + 1 : text, second);
}

static mw_status parse_sizes(mw_run *run, const typed_option *option)
{
    mw_labels pieces;
    MW_TRY(mw_split(run, option->text, ',', &pieces));
    mw_sizes sizes = {.count = (int)pieces.count};
    bool is_valid = pieces.count > 0 && pieces.count <= MW_MAX_MODES;
    for (size_t i = 0; is_valid && i < pieces.count; i++)
        is_valid = parse_pair(pieces.text[i], ":", &sizes.range[i].from, &sizes.range[i].to);
    if (!is_valid)
        return fail_to_parse(run, option, "a whole number such as 3, or a range such as 1:6");
    *(mw_sizes *)option->field = sizes;
    return MW_OK;
}

static mw_status parse_numbers(mw_run *run, const typed_option *option)
{
    mw_labels pieces;
    MW_TRY(mw_split(run, option->text, ',', &pieces));
    mw_numbers numbers = {.count = (int)pieces.count};
    bool is_valid = pieces.count > 0 && pieces.count <= MW_MAX_NUMBERS;
    for (size_t i = 0; is_valid && i < pieces.count; i++)
        is_valid = parse_finite(pieces.text[i], &numbers.value[i]);
    if (!is_valid)
        return fail_to_parse(run, option, "up to 32 numbers with commas between them");
    *(mw_numbers *)option->field = numbers;
    return MW_OK;
}

static mw_status parse_choice(mw_run *run, const typed_option *option)
{
    const char *const *choices = option->row->choices;
    const unsigned first = choices[0][0] == '\0';
    unsigned count = first;
    for (; choices[count]; count++)
        if (mw_same_ignoring_case(choices[count], option->text)) {
            *(unsigned *)option->field = count;
            return MW_OK;
        }
    char hint[MW_HINT_SIZE];
    return mw_fail(run, MW_BAD_USAGE, "--%s cannot be \"%.200s\". %s", option->row->name,
                   option->text,
                   mw_suggest(option->text, (mw_labels){count - first, choices + first}, hint));
}

static mw_status require(mw_run *run, const typed_option *option, bool is_valid,
                         const char *expected)
{
    return is_valid ? MW_OK : fail_to_parse(run, option, expected);
}

static mw_status parse_field(mw_run *run, const typed_option *option)
{
    const char *text = option->text, *whole = "a whole number", *number = "a number such as 0.5";
    void *field = option->field;
    switch (option->row->kind) {
    case MW_OPTION_FLAG:
        *(bool *)field = mw_same_ignoring_case(text, "true");
        return require(run, option, *(bool *)field || mw_same_ignoring_case(text, "false"),
                       "true or false");
    case MW_OPTION_INTEGER:
        return require(run, option, parse_int(text, field), whole);
    case MW_OPTION_LONG:
        return require(run, option, parse_whole(text, 0x1p53 - 1, field),
                       "a whole number of at most 15 digits");
    case MW_OPTION_NUMBER:
        return require(run, option, parse_finite(text, field), number);
    case MW_OPTION_MAYBE_INTEGER:
        ((mw_maybe_integer *)field)->given = true;
        return require(run, option, parse_int(text, &((mw_maybe_integer *)field)->value), whole);
    case MW_OPTION_MAYBE_NUMBER:
        ((mw_maybe_number *)field)->given = true;
        return require(run, option, parse_finite(text, &((mw_maybe_number *)field)->value), number);
    case MW_OPTION_CHOICE:
        return parse_choice(run, option);
    case MW_OPTION_TEXT:
        *(const char **)field = text;
        return MW_OK;
    case MW_OPTION_SIZES:
        return parse_sizes(run, option);
    case MW_OPTION_GRID:
        return require(
            run, option,
            parse_pair(text, "xX,", &((mw_grid *)field)->width, &((mw_grid *)field)->height),
            "a size such as 20x20");
    case MW_OPTION_NUMBERS:
        return parse_numbers(run, option);
    case MW_OPTION_DATA:
        break;
    }
    return fail_to_parse(run, option, "data");
}

static mw_status parse_and_check(mw_run *run, void *argument)
{
    const typed_option *option = argument;
    MW_TRY(parse_field(run, option));
    return mw_check_option_range(run, option->row, option->field);
}

mw_status mw_option_parse(const mw_option *row, const char *text, void *options, mw_error *error)
{
    typed_option option = {row, text, (char *)options + row->offset};
    return mw_with_run(MW_ONE_THREAD, NULL, error, parse_and_check, &option);
}
