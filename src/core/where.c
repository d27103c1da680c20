#include "core/where.h"

#include "core/dates.h"
#include "core/job.h"
#include "core/result.h"

#include <math.h>
#include <string.h>

/* A comparison is the set of outcomes that it accepts. */
enum { BELOW = 1, EQUAL = 2, ABOVE = 4, UNEQUAL = BELOW | ABOVE };

static const struct {
    const char *sign;
    unsigned accepted;
} comparisons[] = {{"==", EQUAL},         {"!=", UNEQUAL}, {"<>", UNEQUAL}, {"<=", BELOW | EQUAL},
                   {">=", ABOVE | EQUAL}, {"=", EQUAL},    {"<", BELOW},    {">", ABOVE}};

typedef struct condition {
    const mw_column *column;
    unsigned accepted;
    mw_labels values; /* several only for = and != */
} condition;

static mw_status parse_condition(mw_run *run, const mw_data *data, const char *text,
                                 condition *parsed)
{
    const char *sign = text + strcspn(text, "=!<>"), *name;
    size_t i = 0;
    while (i < MW_COUNT(comparisons) &&
           strncmp(sign, comparisons[i].sign, strlen(comparisons[i].sign)) != 0)
        i++;
    *parsed = (condition){0};
    if (i < MW_COUNT(comparisons)) {
        parsed->accepted = comparisons[i].accepted;
        MW_TRY(mw_split(run, sign + strlen(comparisons[i].sign), '|', &parsed->values));
    }
    const bool takes_several = parsed->accepted == EQUAL || parsed->accepted == UNEQUAL;
    if (parsed->values.count == 0 || (parsed->values.count > 1 && !takes_several))
        return mw_fail(run, MW_BAD_USAGE,
                       "--where cannot read \"%.200s\". Write conditions such as "
                       "'country=DE|AT,age>=18', with =, !=, <, <=, > or >=",
                       text);
    while (sign > text && sign[-1] == ' ')
        sign--;
    MW_TRY(mw_format(run, &name, "%.*s", (int)(sign - text), text));
    return mw_find_column(run, data, "where", name, &parsed->column);
}

static bool are_numbers(mw_labels values, double *numbers)
{
    for (size_t v = 0; v < values.count; v++)
        if (!mw_parse_number(values.text[v], &numbers[v]) &&
            !mw_parse_date(values.text[v], &numbers[v]))
            return false;
    return true;
}

static void test_numbers(const condition *test, const mw_column *column, const double *bounds,
                         size_t n_rows, bool *is_kept)
{
    for (size_t i = 0; i < n_rows; i++) {
        const double number = mw_number_at(column, i);
        unsigned outcome = number < bounds[0] ? BELOW : ABOVE;
        for (size_t v = 0; v < test->values.count; v++)
            if (number == bounds[v])
                outcome = EQUAL;
        is_kept[i] &= !isnan(number) && (outcome & test->accepted);
    }
}

/* A value means the level of exactly its spelling, or else that in any letter case. */
static mw_status mark_levels(mw_run *run, const condition *test, mw_labels levels, bool *is_named)
{
    for (size_t v = 0; v < test->values.count; v++) {
        const char *value = test->values.text[v];
        bool is_exact = false, is_found = false;
        for (size_t level = 0; level < levels.count; level++)
            is_exact |= strcmp(levels.text[level], value) == 0;
        for (size_t level = 0; level < levels.count; level++)
            if (is_exact ? strcmp(levels.text[level], value) == 0
                         : mw_same_ignoring_case(levels.text[level], value))
                is_found = is_named[level] = true;
        char hint[MW_HINT_SIZE];
        if (!is_found)
            return mw_fail(run, MW_BAD_DATA,
                           "--where: no row has \"%.200s\" in column \"%.200s\". %s", value,
                           test->column->name, mw_suggest(value, levels, hint));
    }
    return MW_OK;
}

static mw_status test_labels(mw_run *run, const mw_data *data, const condition *test, bool *is_kept)
{
    mw_factor factor;
    bool *is_named;
    MW_TRY(mw_column_as_factor(run, data, test->column, &factor));
    MW_NEW(run, is_named, factor.levels.count);
    MW_TRY(mark_levels(run, test, factor.levels, is_named));
    for (size_t i = 0; i < data->table.n_rows; i++)
        is_kept[i] &= factor.codes[i] != MW_MISSING_CODE &&
                      is_named[factor.codes[i]] == (test->accepted == EQUAL);
    return MW_OK;
}

/* A row whose cell is missing meets no condition. */
static mw_status apply_condition(mw_run *run, const mw_data *data, const char *text, bool *is_kept)
{
    condition test;
    double *bounds;
    MW_TRY(parse_condition(run, data, text, &test));
    MW_NEW(run, bounds, test.values.count);
    const bool has_bounds = are_numbers(test.values, bounds);
    if ((test.accepted == EQUAL || test.accepted == UNEQUAL) &&
        !(has_bounds && test.column->numbers))
        return test_labels(run, data, &test, is_kept);
    if (!has_bounds)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--where \"%.200s\": < and > compare numbers or dates. List labels as in a=x|y", text);
    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, data, test.column, &numeric));
    test_numbers(&test, &numeric, bounds, data->table.n_rows, is_kept);
    return MW_OK;
}

/* Points `to` at the chosen elements of `from`, if there is one. */
#define PICK(run, type, to, from, stride, rows, count)                                             \
    do {                                                                                           \
        type *picked = NULL;                                                                       \
        if (from)                                                                                  \
            MW_NEW_UNSET(run, picked, count);                                                      \
        for (size_t i = 0; picked && i < (count); i++)                                             \
            picked[i] = (from)[(ptrdiff_t)(rows)[i] * (stride)];                                   \
        (to) = picked;                                                                             \
    } while (0)

static mw_status pick_rows(mw_run *run, const mw_table *whole, const int32_t *rows, size_t n_rows,
                           mw_table *kept)
{
    mw_column *columns;
    MW_NEW(run, columns, whole->n_columns);
    for (size_t j = 0; j < whole->n_columns; j++) {
        const mw_column *column = &whole->columns[j];
        columns[j] = (mw_column){
            .name = column->name, .stride = 1, .levels = column->levels, .doubt = column->doubt};
        PICK(run, double, columns[j].numbers, column->numbers, column->stride, rows, n_rows);
        PICK(run, int32_t, columns[j].codes, column->codes, 1, rows, n_rows);
    }
    *kept = (mw_table){.n_rows = n_rows, .n_columns = whole->n_columns, .columns = columns};
    PICK(run, uint32_t, kept->lines, whole->lines, 1, rows, n_rows);
    if (whole->row_names.count > 0) {
        kept->row_names.count = n_rows;
        PICK(run, const char *, kept->row_names.text, whole->row_names.text, 1, rows, n_rows);
    }
    return MW_OK;
}

static mw_status find_rows(mw_run *run, const mw_data *data, int32_t *rows, size_t *n_kept)
{
    const size_t mark = mw_mark(run);
    mw_labels conditions;
    bool *is_kept;
    MW_TRY(mw_split(run, run->common->where, ',', &conditions));
    MW_NEW_UNSET(run, is_kept, data->table.n_rows);
    memset(is_kept, true, data->table.n_rows);
    for (size_t c = 0; c < conditions.count; c++)
        MW_TRY(apply_condition(run, data, conditions.text[c], is_kept));
    *n_kept = 0;
    for (size_t i = 0; i < data->table.n_rows; i++)
        if (is_kept[i])
            rows[(*n_kept)++] = (int32_t)i;
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_select_rows(mw_run *run, const mw_data *data, const mw_data **kept)
{
    const char *where = run->common->where;
    *kept = data;
    if (!where)
        return MW_OK;
    if (data->kind != MW_TABLE)
        return mw_fail(run, MW_BAD_USAGE, "--where needs a table, which %s is not. Leave it out",
                       mw_source_name(data));
    int32_t *rows;
    size_t n_kept = 0;
    MW_NEW_UNSET(run, rows, data->table.n_rows);
    MW_TRY(find_rows(run, data, rows, &n_kept));
    if (n_kept == 0)
        return mw_fail(run, MW_BAD_DATA, "no row of %s meets --where '%.400s'. Loosen it",
                       mw_source_name(data), where);

    mw_data *part;
    mw_selection *selection;
    MW_NEW(run, part, 1);
    MW_NEW(run, selection, 1);
    *part = *data;
    MW_TRY(pick_rows(run, &data->table, rows, n_kept, &part->table));
    *selection = (mw_selection){data, part, rows};
    run->job->selection = selection;
    *kept = part;

    MW_TRY(mw_add_part(run, &(mw_part){"kept-rows", MW_INT32S, 1, {n_kept}, rows}));
    MW_TRY(
        mw_record_input(run, (mw_value){"rows_kept", MW_VALUE_INTEGER, .number = (double)n_kept}));
    return mw_add_procedure(run, "Of %zu rows, the %zu that met the condition %s were analysed.",
                            data->table.n_rows, n_kept, where);
}

const mw_selection *mw_selection_of(const mw_run *run, const mw_data *data)
{
    const mw_selection *selection = run->job->selection;
    return selection && selection->kept == data ? selection : NULL;
}
