/* Readings of a table whose rows are cells, pairs or ratings. Its first column then repeats. */
#include "core/text.h"
#include "readings.h"

#define RATING_WORDS "rating|score|star|grade|preference|liking"
#define COUNT_WORDS "count|frequency|freq|n|vote"
#define TIME_WORDS "time|timestamp|date|day|week|month|year|wave|period|age|t"

enum { FEWEST_POINTS = 5 };

typedef struct long_table {
    const table_sketch *all;
    const sketch *modes[MW_MAX_MODES]; /* the columns that tell the rows apart */
    size_t n_modes, n_combinations;
    double n_cells;
    const sketch *last;
    readings *found;
} long_table;

static const char *name_of(const sketch *column)
{
    return column->column->name;
}

static const sketch *find_named(const table_sketch *table, const char *words)
{
    for (size_t j = 1; j < table->count; j++)
        if (is_named(&table->columns[j], words))
            return &table->columns[j];
    return NULL;
}

/* A column that the modes before it determine, such as a person's age, is no mode. */
static mw_status find_modes(mw_run *run, long_table *table)
{
    const table_sketch *all = table->all;
    const size_t n_candidates = all->count - (all->count > 2 && table->last->is_numeric);
    table->n_cells = 1;
    for (size_t j = 0; j < n_candidates && table->n_modes < MW_MAX_MODES &&
                       table->n_combinations < all->n_rows && can_be_mode(all, &all->columns[j]);
         j++) {
        size_t n_combinations;
        table->modes[table->n_modes] = &all->columns[j];
        MW_TRY(count_combinations(run, all, table->modes, table->n_modes + 1, &n_combinations));
        if (n_combinations == table->n_combinations)
            continue;
        table->n_combinations = n_combinations;
        table->n_cells *= (double)table->modes[table->n_modes++]->n_values;
    }
    return MW_OK;
}

static mw_status share_objects(mw_run *run, const sketch *a, const sketch *b, bool *share)
{
    double overlap;
    MW_TRY(measure_overlap(run, a, b, &overlap));
    /* Numbers overlap by chance, as those of users and items do. */
    const bool are_alike = MW_MAX(a->n_values, b->n_values) <= 2 * MW_MIN(a->n_values, b->n_values);
    *share = a->is_numeric ? b->is_whole && are_alike && overlap > 0.25 : overlap > 0.25;
    return MW_OK;
}

static mw_status read_as_pairs(mw_run *run, const long_table *table)
{
    const table_sketch *all = table->all;
    const sketch *first = all->columns, *second = first + 1;
    bool is_one_set, is_one_set_too = false;
    MW_TRY(share_objects(run, first, second, &is_one_set));
    if (is_one_set && all->count >= 3 && all->count <= 4 &&
        second[1].n_values <= 2 * first->n_values)
        MW_TRY(share_objects(run, first, second + 1, &is_one_set_too));
    if (is_one_set_too && (!first->is_numeric || all->count == 4)) {
        table->found->of[MW_HOLDS_STACK] = table->found->of[MW_HOLDS_REPEATED_PAIRS] = (reading){0};
        return add_reading(run, table->found, MW_HOLDS_TRIADS, (reading){0},
                           "a three-way table over one set of %zu objects", first->n_values);
    }
    if (is_one_set && all->count == 3 && table->last->is_numeric &&
        5 * table->n_combinations <= all->n_rows)
        MW_TRY(add_reading(run, table->found, MW_HOLDS_REPEATED_PAIRS, (reading){0},
                           "many dissimilarities for each of %zu pairs", table->n_combinations));
    is_one_set |= is_named(first, "from|source") && is_named(second, "to|target");
    if (is_one_set && all->count <= 3 && !is_named(table->last, RATING_WORDS) &&
        !table->found->of[MW_HOLDS_STACK].description)
        return add_reading(run, table->found, MW_HOLDS_NETWORK, (reading){0},
                           "the %zu edges of a network", all->n_rows);
    if (all->count == 2 && table->n_modes == 2 && 2 * table->n_combinations > all->n_rows &&
        !is_on_short_scale(second))
        return add_reading(run, table->found, MW_HOLDS_BASKETS,
                           (reading){.id = name_of(first), .item = name_of(second)},
                           "%zu baskets (%s) of %zu items (%s)", first->n_values, name_of(first),
                           second->n_values, name_of(second));
    return MW_OK;
}

/* Attributes are the few-valued columns that differ among one respondent's rows. */
static mw_status read_as_profiles(mw_run *run, const long_table *table, const sketch *rating)
{
    const table_sketch *all = table->all;
    const sketch *id = all->columns, **attributes;
    size_t count = 0, n_combinations;
    MW_NEW(run, attributes, all->count);
    for (const sketch *column = id + 1; column < id + all->count; column++) {
        if (column == rating || column->n_values > 7 || column->values.n_missing > 0)
            continue;
        MW_TRY(count_combinations(run, all, (const sketch *[]){id, column}, 2, &n_combinations));
        attributes[count] = column;
        count += 2 * n_combinations > 3 * id->n_values;
    }
    /* Beside them there may be only a profile's number, and one more column. */
    if (count < 2 || count + 4 < all->count || all->n_rows > 64 * id->n_values)
        return MW_OK;
    reading roles = {.id = name_of(id), .target = name_of(rating)};
    MW_TRY(list_columns(run, attributes, count, &roles.columns));
    return add_reading(run, table->found, MW_HOLDS_PROFILES, roles,
                       "%zu respondents' ratings of profiles with %zu attributes", id->n_values,
                       count);
}

static mw_status read_as_ratings(mw_run *run, const long_table *table)
{
    const table_sketch *all = table->all;
    const sketch *first = all->columns, *rating = find_named(all, RATING_WORDS);
    const sketch *count = find_named(all, COUNT_WORDS);
    if (!rating && all->count == 3 && is_on_short_scale(table->last))
        rating = table->last;
    if (!rating || !rating->is_numeric)
        return MW_OK;
    reading roles = {.item = name_of(first), .target = name_of(rating)};
    if (rating == first + 1) {
        roles.count = count && count->is_whole ? name_of(count) : NULL;
        return add_reading(run, table->found, MW_HOLDS_RATING_COUNTS, roles, "ratings of %zu items",
                           first->n_values);
    }
    MW_TRY(read_as_profiles(run, table, rating));
    if (table->n_modes != 2 && first[1].n_values < 10)
        return MW_OK;
    roles.id = name_of(first);
    roles.item = name_of(first + 1);
    return add_reading(run, table->found, MW_HOLDS_RATINGS, roles,
                       "%zu ratings, by %zu raters (%s) of %zu items (%s)", all->n_rows,
                       first->n_values, roles.id, first[1].n_values, roles.item);
}

/* The mode, after the first, that follows the calendar. */
static const char *calendar_mode(const long_table *table)
{
    for (size_t m = 1; m < table->n_modes && table->n_modes <= 3; m++)
        if (is_named(table->modes[m], "year|quarter|month|date"))
            return name_of(table->modes[m]);
    return NULL;
}

static mw_status read_as_array(mw_run *run, const long_table *table)
{
    const double filled = (double)table->all->n_rows / table->n_cells;
    const size_t n_rest = (size_t)(table->last - table->modes[table->n_modes - 1]);
    if (table->n_modes < 3 || n_rest != 1 || !table->last->is_numeric || filled < 0.25)
        return MW_OK;
    const char *modes, *shape = "";
    reading roles = {.time = calendar_mode(table)};
    MW_TRY(list_columns(run, table->modes, table->n_modes, &modes));
    const bool is_plain = table->n_modes + 1 == table->all->data->table.n_columns;
    const char *absent = filled < 1 ? "--absent" : NULL;
    const char *lacking = table->last->low == table->last->high ? "zero" : "missing";
    MW_TRY(is_plain ? list_words(run, &roles.layout, absent, lacking, NULL)
                    : list_words(run, &roles.layout, "--modes", modes, "--value",
                                 name_of(table->last), absent, lacking, NULL));
    for (size_t m = 0; m < table->n_modes; m++)
        MW_TRY(mw_format(run, &shape, "%s%s%zu (%s)", shape, m ? " x " : "",
                         table->modes[m]->n_values, name_of(table->modes[m])));
    return add_reading(
        run, table->found, table->last->is_binary ? MW_HOLDS_BINARY_ARRAY : MW_HOLDS_ARRAY, roles,
        "an array of %s%s%s", shape, absent ? ", if the combinations that it lacks are " : "",
        absent ? lacking : "");
}

static mw_status read_as_series(mw_run *run, const long_table *table)
{
    if (table->n_modes != 2 || !is_named(table->modes[1], TIME_WORDS) ||
        table->modes[1] == table->last)
        return MW_OK;
    reading roles = {.time = calendar_mode(table)};
    MW_TRY(list_words(run, &roles.layout, "--id", name_of(table->modes[0]), "--time",
                      name_of(table->modes[1]), "--value", name_of(table->last), NULL));
    return add_reading(run, table->found, MW_HOLDS_SERIES, roles, "%zu series of %s over %s",
                       table->modes[0]->n_values, name_of(table->last), name_of(table->modes[1]));
}

static mw_status read_as_counts(mw_run *run, const long_table *table)
{
    const sketch *count = table->last;
    if (table->n_modes < 2 || table->n_modes + 1 != table->all->count || !count->is_whole ||
        count->low < 0 || !is_named(count, COUNT_WORDS))
        return MW_OK;
    const char *modes;
    MW_TRY(list_columns(run, table->modes, table->n_modes, &modes));
    return add_reading(run, table->found, MW_HOLDS_LISTED_COUNTS, (reading){0},
                       "the counts of a cross-tabulation (%s)", modes);
}

/* Each object has one class, and its rows are points with coordinates x, y and perhaps z. */
static mw_status read_as_paths(mw_run *run, const long_table *table)
{
    const table_sketch *all = table->all;
    const sketch *id = all->columns,
                 *axes[] = {find_named(all, "x"), find_named(all, "y"), find_named(all, "z")};
    if (!axes[0] || !axes[1] || FEWEST_POINTS * id->n_values > all->n_rows)
        return MW_OK;
    for (const sketch *class = id + 1; class <= table->last; class ++) {
        size_t n_combinations;
        if (class->n_values < 2 || 3 * class->n_values > id->n_values)
            continue;
        MW_TRY(count_combinations(run, all, (const sketch *[]){id, class}, 2, &n_combinations));
        if (n_combinations > id->n_values)
            continue;
        reading roles = {.id = name_of(id), .target = name_of(class)};
        MW_TRY(list_columns(run, axes, axes[2] ? 3 : 2, &roles.columns));
        return add_reading(
            run, table->found, MW_HOLDS_PATHS, roles,
            "%zu curves through the points %s, one for each %s, if %s is to be predicted",
            id->n_values, roles.columns, roles.id, roles.target);
    }
    return MW_OK;
}

static size_t count_readings(const readings *found)
{
    size_t count = 0;
    for (size_t holding = 0; holding < MW_N_HOLDINGS; holding++)
        count += found->of[holding].description != NULL;
    return count;
}

mw_status find_long_readings(mw_run *run, const table_sketch *all, readings *found, bool *is_long)
{
    const size_t n_before = count_readings(found);
    *is_long = false;
    if (all->count < 2 || all->columns->is_prose ||
        (all->columns->is_numeric && !all->columns->is_whole))
        return MW_OK;
    long_table table = {all, .last = all->columns + all->count - 1, .found = found};
    MW_TRY(find_modes(run, &table));
    /* Beside row labels, repeating columns are more likely to be the cases' own categories. */
    if (!all->id)
        MW_TRY(read_as_pairs(run, &table));
    if (table.n_modes > 0 && !all->id && !found->of[MW_HOLDS_TRIADS].description)
        MW_TRY(read_as_ratings(run, &table));
    if (table.n_modes > 0 && !all->id)
        MW_TRY(read_as_paths(run, &table));
    if (table.n_combinations == all->n_rows && !found->of[MW_HOLDS_TRIADS].description) {
        MW_TRY(read_as_array(run, &table));
        MW_TRY(read_as_series(run, &table));
        MW_TRY(read_as_counts(run, &table));
    }
    *is_long = count_readings(found) > n_before;
    return MW_OK;
}
