/* Readings of a table that has a row for each case. */
#include "core/text.h"
#include "readings.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define CLASS_WORDS "class|label|species|diagnosis|status|outcome|target|category|type|y"
#define RESPONSE_WORDS "y|target|response|outcome|yield|score|rating|grade"

enum {
    MOST_CLASSES = 20,
    MOST_CATEGORIES = 50,
    MOST_SETTINGS = 7,
    MOST_CRITERIA = 10,
    FEWEST_GROUPS = 4
};

typedef struct sketches {
    size_t count;
    const sketch **item;
} sketches;

/* The columns by kind. */
typedef struct cases {
    const table_sketch *all;
    sketches numbers, categories;
    const sketch *prose, *class, *group;
    readings *found;
} cases;

static bool can_be_class(const table_sketch *table, const sketch *column)
{
    return (column->is_whole || !column->is_numeric) && column->n_values >= 2 &&
           column->n_values <= MOST_CLASSES && 3 * column->n_values <= table->n_rows;
}

/* A unit of time, or none, and then a number. */
static bool is_named_as_time(const sketch *column)
{
    return g_regex_match_simple("^(t|time|h|hour|d|day|week|m|month|year|age|wave|)[ _.]?\\d",
                                column->column->name, G_REGEX_CASELESS, 0);
}

/* A column with such a name; else one of text that stands last or alone, or a yes or no beside
 * prose. */
static const sketch *guess_class(const cases *table)
{
    const table_sketch *all = table->all;
    const sketch *last = all->columns + all->count - 1;
    for (size_t j = all->count; j-- > 0;)
        if (can_be_class(all, &all->columns[j]) && is_named(&all->columns[j], CLASS_WORDS))
            return &all->columns[j];
    if (table->categories.count == 1 && table->group && table->group->n_values <= 5)
        return table->group;
    if (table->prose && table->numbers.count == 1 && table->numbers.item[0]->is_binary)
        return table->numbers.item[0];
    const bool stands_out = last->is_binary ? !last[-1].is_binary : !last->column->numbers;
    return can_be_class(all, last) && stands_out && !is_named_as_time(last) ? last : NULL;
}

static mw_status sort_columns(mw_run *run, const sketch *target, cases *table)
{
    const table_sketch *all = table->all;
    MW_NEW(run, table->numbers.item, all->count);
    MW_NEW(run, table->categories.item, all->count);
    for (const sketch *column = all->columns; column < all->columns + all->count; column++) {
        if (column->is_prose)
            table->prose = column;
        else if (column->is_numeric)
            table->numbers.item[table->numbers.count++] = column;
        else if (column->n_values > 1 && column->n_values <= MOST_CATEGORIES)
            table->categories.item[table->categories.count++] = column;
    }
    for (size_t j = table->categories.count; j-- > 0;)
        if (4 * table->categories.item[j]->n_values <= all->n_rows)
            table->group = table->categories.item[j];
    if (all->count > 1)
        table->class = !target ? guess_class(table) : can_be_class(all, target) ? target : NULL;
    size_t n_kept = 0;
    for (size_t j = 0; j < table->numbers.count; j++)
        if (table->numbers.item[j] != table->class)
            table->numbers.item[n_kept++] = table->numbers.item[j];
    table->numbers.count = n_kept;
    return MW_OK;
}

static bool is_binary(const sketch *column)
{
    return column->is_binary;
}

static bool is_amount(const sketch *column)
{
    return column->low >= 0;
}

static bool is_whole(const sketch *column)
{
    return column->is_whole;
}

static bool is_setting(const table_sketch *table, const sketch *column)
{
    return column->n_values > 1 && column->n_values <= MOST_SETTINGS &&
           3 * column->n_values <= 2 * table->n_rows;
}

static size_t count_where(sketches columns, bool (*holds)(const sketch *))
{
    size_t count = 0;
    for (size_t j = 0; j < columns.count; j++)
        count += holds(columns.item[j]);
    return count;
}

/* The variables are those that pass, if nearly all do; `layout` then drops the others. */
static mw_status take_those(mw_run *run, const cases *table, bool (*holds)(const sketch *),
                            size_t fewest, bool *are_taken, mw_labels *layout)
{
    const size_t count = count_where(table->numbers, holds);
    const sketch **others;
    const char *list;
    size_t n_others = 0;
    *are_taken = count >= fewest && 5 * count >= 4 * table->numbers.count;
    MW_NEW(run, others, table->numbers.count + 1);
    for (size_t j = 0; j < table->numbers.count; j++)
        if (!holds(table->numbers.item[j]))
            others[n_others++] = table->numbers.item[j];
    if (table->class && table->class->is_numeric)
        others[n_others++] = table->class;
    MW_TRY(list_columns(run, others, *are_taken ? n_others : 0, &list));
    return list_words(run, layout, *list ? "--drop" : NULL, list, NULL);
}

static bool is_anything(const sketch *column)
{
    return column != NULL;
}

/* Fractions may be percentages, if the rows are a few named groups. */
static bool looks_tabulated(const cases *table)
{
    const size_t count = table->numbers.count;
    const bool has_named_rows = table->all->id && !table->all->id->numbers;
    return count >= 2 && count > table->categories.count && !table->class &&
           count_where(table->numbers, is_amount) == count &&
           (count_where(table->numbers, is_whole) == count ||
            (has_named_rows && table->all->n_rows <= 60));
}

/* Whether one column is so much wider than the others that it alone would set the distances. */
static bool has_dominant_column(sketches numbers)
{
    double widest = 0, total = 0;
    for (size_t j = 0; j < numbers.count; j++) {
        const double square = pow(numbers.item[j]->high - numbers.item[j]->low, 2);
        widest = fmax(widest, square);
        total += square;
    }
    return widest > 0.9 * total;
}

static mw_status read_as_variables(mw_run *run, const cases *table)
{
    const size_t n_rows = table->all->n_rows, n_numbers = table->numbers.count;
    reading roles = {.group = table->group ? table->group->column->name : NULL};
    bool holds;
    MW_TRY(take_those(run, table, is_binary, 3, &holds, &roles.layout));
    if (holds && n_numbers > table->categories.count)
        return add_reading(run, table->found, MW_HOLDS_CHECKLIST, roles,
                           "%zu cases, with yes or no on %zu attributes", n_rows,
                           count_where(table->numbers, is_binary));
    MW_TRY(take_those(run, table, is_on_short_scale, 5, &holds, &roles.layout));
    if (holds && n_rows >= 20)
        MW_TRY(add_reading(run, table->found, MW_HOLDS_SURVEY, roles,
                           "%zu people's answers to %zu items", n_rows,
                           count_where(table->numbers, is_on_short_scale)));
    else if (looks_tabulated(table))
        MW_TRY(add_reading(run, table->found, MW_HOLDS_COUNTS, (reading){0},
                           "a table of counts or amounts, %zu x %zu", n_rows, n_numbers));
    if (table->categories.count >= 2 && table->categories.count >= n_numbers)
        MW_TRY(add_reading(run, table->found, MW_HOLDS_CATEGORIES, (reading){0},
                           "%zu cases, with %zu categorical variables", n_rows,
                           table->categories.count));
    roles.scaling = has_dominant_column(table->numbers) ? "--standardise" : NULL;
    if (table->group && table->group->n_values < FEWEST_GROUPS)
        roles.group = NULL;
    MW_TRY(take_those(run, table, is_anything, 2, &holds, &roles.layout));
    return holds && n_numbers > table->categories.count / 2
               ? add_reading(run, table->found, MW_HOLDS_MEASUREMENTS, roles,
                             "%zu cases, with %zu measurements", n_rows, n_numbers)
               : MW_OK;
}

/* The last columns are named as times. */
static mw_status read_as_series(mw_run *run, const cases *table)
{
    const sketch *last = table->all->columns + table->all->count - 1, *first = last + 1;
    while (first > table->all->columns && is_named_as_time(first - 1))
        first--;
    if (last - first < 5 || table->all->data->table.n_columns == table->all->count)
        return MW_OK;
    reading roles = {0};
    const char *range;
    MW_TRY(mw_format(run, &range, "%s:%s", first->column->name, last->column->name));
    MW_TRY(list_words(run, &roles.layout, first > table->all->columns ? "--columns" : NULL, range,
                      NULL));
    return add_reading(run, table->found, MW_HOLDS_SERIES, roles, "%zu series over %zu times",
                       table->all->n_rows, (size_t)(last - first) + 1);
}

/* Some columns were set to a few levels, and the last ones were measured. */
static mw_status read_as_experiment(mw_run *run, const cases *table, const sketch *target)
{
    const sketch **settings, *last = table->numbers.item[table->numbers.count - 1];
    size_t count = 0;
    target = target ? target : last;
    MW_NEW(run, settings, table->all->count);
    for (size_t j = 0; j < table->numbers.count; j++)
        if (is_setting(table->all, table->numbers.item[j]) && table->numbers.item[j] != target)
            settings[count++] = table->numbers.item[j];
    for (size_t j = 0; count > 0 && j < table->categories.count; j++)
        if (table->categories.item[j]->n_values == 2 &&
            !is_named(table->categories.item[j], "point|block"))
            settings[count++] = table->categories.item[j];
    if (count < 2 || count > MOST_CRITERIA || 2 * target->n_values <= table->all->n_rows)
        return MW_OK;
    reading roles = {.target = target->column->name};
    MW_TRY(list_columns(run, settings, count, &roles.columns));
    return add_reading(run, table->found, MW_HOLDS_EXPERIMENT, roles,
                       "an experiment on %zu factors, if %s is its result", count, roles.target);
}

static bool has_number_named(const cases *table, const char *words)
{
    for (size_t j = 0; j < table->numbers.count; j++)
        if (is_named(table->numbers.item[j], words))
            return true;
    return false;
}

static mw_status read_as_drilling(mw_run *run, const cases *table)
{
    const int n_settings = has_number_named(table, "diameter|d_p") +
                           has_number_named(table, "speed|rpm|v_p") +
                           has_number_named(table, "depth|feed|a_p");
    const bool is_series =
        has_number_named(table, "time|t|seconds") && has_number_named(table, "force|F_n|F_r");
    if (n_settings < 2 && !is_series)
        return MW_OK;
    return add_reading(run, table->found, MW_HOLDS_DRILLING, (reading){0}, "%zu %s",
                       table->all->n_rows,
                       is_series ? "samples of a force" : "runs of a diamond drill");
}

static mw_status read_with_response(mw_run *run, const cases *table, const sketch *target)
{
    const sketches numbers = table->numbers;
    reading roles = {0};
    if (!target) {
        target = numbers.item[numbers.count - 1];
        roles.is_a_long_shot = !is_named(target, RESPONSE_WORDS);
        const bool ends_the_table = target == table->all->columns + table->all->count - 1;
        if (roles.is_a_long_shot &&
            !(ends_the_table && numbers.count <= 3 && !looks_tabulated(table)))
            return MW_OK;
    }
    roles.target = target->column->name;
    if (numbers.count <= MOST_CRITERIA + 1 && is_on_short_scale(target)) {
        MW_TRY(add_reading(run, table->found, MW_HOLDS_GRADES, roles,
                           "verdicts, if %s grades each case on the other columns", roles.target));
        roles.is_a_long_shot = true;
    }
    return add_reading(run, table->found, MW_HOLDS_RESPONSE, roles,
                       "a regression, if %s is to be explained", roles.target);
}

static mw_status read_with_class(mw_run *run, const cases *table, bool is_given)
{
    reading roles = {.target = table->class->column->name};
    const size_t n_classes = table->class->n_values;
    if (table->prose) {
        roles.text = table->prose->column->name;
        return add_reading(run, table->found, MW_HOLDS_TEXTS, roles,
                           "%zu texts, if %s gives their %zu classes", table->all->n_rows,
                           roles.target, n_classes);
    }
    const bool is_wide = table->numbers.count > table->all->n_rows;
    /* Several unnamed kinds ahead of the measurements are more likely groups than an outcome. */
    roles.is_a_long_shot = !is_given && !is_wide && n_classes > 2 &&
                           table->class == table->all->columns &&
                           !is_named(table->class, CLASS_WORDS);
    return add_reading(run, table->found, is_wide ? MW_HOLDS_WIDE_CLASSES : MW_HOLDS_CLASSES, roles,
                       "%zu classes, if %s is to be predicted", n_classes, roles.target);
}

mw_status find_wide_readings(mw_run *run, const table_sketch *all, const sketch *target,
                             readings *found)
{
    cases table = {all, .found = found};
    MW_TRY(sort_columns(run, target, &table));
    if (table.class)
        MW_TRY(read_with_class(run, &table, target != NULL));
    if (found->of[MW_HOLDS_TEXTS].description)
        return MW_OK;
    if (table.numbers.count >= 2 && (!target || target->is_numeric)) {
        MW_TRY(read_as_experiment(run, &table, target));
        MW_TRY(read_with_response(run, &table, target));
    }
    if (target)
        return MW_OK;
    MW_TRY(read_as_drilling(run, &table));
    MW_TRY(read_as_series(run, &table));
    return read_as_variables(run, &table);
}
