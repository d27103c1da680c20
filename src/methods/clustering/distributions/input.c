#include "methods/clustering/distributions/input.h"

#include "core/column_lists.h"
#include "core/dictionary.h"
#include "core/likely_names.h"
#include "core/long_form.h"
#include "core/roles.h"

#include <math.h>
#include <string.h>

enum { MOST_OBJECTS = 2000 };

#define LONG_FORM "Give a table with a row for each measurement: two objects, then the value"

typedef struct pair_table {
    const mw_data *data;
    const mw_column *ends[2], *value, *counts;
    mw_column_list others;
    int32_t *object[2]; /* at each end of each row */
} pair_table;

static mw_status claim_named(mw_run *run, pair_table *table, const char *option, const char *name,
                             const mw_column **column)
{
    if (name)
        MW_TRY(mw_find_column(run, table->data, option, name, column));
    mw_remove_column(&table->others, *column);
    return MW_OK;
}

static mw_status find_ends(mw_run *run, pair_table *table)
{
    mw_column_list ends = {MW_MIN(2, table->others.count), table->others.column};
    if (run->common->modes)
        MW_TRY(mw_find_columns(run, table->data, "modes", run->common->modes, &ends));
    if (ends.count != 2)
        return mw_fail(run, run->common->modes ? MW_BAD_USAGE : MW_BAD_DATA,
                       "%s needs two columns of objects, which --modes may name. " LONG_FORM,
                       mw_source_name(table->data));
    table->ends[0] = ends.column[0];
    table->ends[1] = ends.column[1];
    mw_remove_column(&table->others, table->ends[0]);
    mw_remove_column(&table->others, table->ends[1]);
    return MW_OK;
}

/* Ignoring a histogram's counts would make every distribution flat. */
static mw_status refuse_unclaimed_counts(mw_run *run, const pair_table *table)
{
    const mw_labels patterns =
        MW_LABELS_OF("count*", "weight*", "prob*", "prop*", "density", "share");
    for (size_t j = 0; !table->counts && j < table->others.count; j++) {
        const mw_column *column = table->others.column[j];
        if (column->numbers &&
            (mw_is_named_like_count(column->name) || mw_matches_any(column->name, patterns)))
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" looks like the counts of a histogram. Name it with "
                           "--weights, or leave it out with --drop",
                           mw_source_name(table->data), column->name);
    }
    return MW_OK;
}

/* The column called "value", or else the only one of numbers. */
static mw_status find_value(mw_run *run, pair_table *table)
{
    size_t n_valued = 0;
    for (size_t j = 0; j < table->others.count; j++) {
        const mw_column *column = table->others.column[j];
        bool holds_values;
        if (mw_same_ignoring_case(column->name, "value")) {
            table->value = column;
            return MW_OK;
        }
        MW_TRY(mw_holds_values(run, table->data, column, false, &holds_values));
        n_valued += holds_values;
        table->value = holds_values ? column : table->value;
    }
    if (n_valued == 1)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s has %s column of numbers after the two objects. " LONG_FORM
                   ", or name the columns with --modes and --value",
                   mw_source_name(table->data), n_valued ? "more than one" : "no");
}

static mw_status cast_roles(mw_run *run, pair_table *table)
{
    MW_TRY(mw_require_cells(run, table->data));
    MW_TRY(mw_list_long_columns(run, table->data, &table->others));
    MW_TRY(claim_named(run, table, "weights", run->common->weights, &table->counts));
    MW_TRY(claim_named(run, table, "value", run->common->value, &table->value));
    MW_TRY(find_ends(run, table));
    MW_TRY(refuse_unclaimed_counts(run, table));
    if (!table->value)
        MW_TRY(find_value(run, table));
    mw_remove_column(&table->others, table->value);
    for (size_t j = 0; j < table->others.count; j++)
        MW_TRY(mw_refuse_unclaimed_weight(run, table->data, table->others.column[j]));
    MW_TRY(mw_record_role(run, "modes", MW_LABELS_OF(table->ends[0]->name, table->ends[1]->name)));
    MW_TRY(mw_record_role(run, "value", MW_LABELS_OF(table->value->name)));
    return table->counts ? mw_record_role(run, "weights", MW_LABELS_OF(table->counts->name))
                         : MW_OK;
}

static mw_status find_objects(mw_run *run, pair_table *table, mw_mode *objects)
{
    const size_t n_rows = table->data->table.n_rows;
    mw_dictionary seen = {0};
    mw_factor ends[2];
    int32_t *number[2]; /* of each level, from 1 once it was seen */
    for (int end = 0; end < 2; end++) {
        MW_TRY(mw_read_key(run, table->data, table->ends[end], &ends[end]));
        MW_NEW(run, number[end], ends[end].levels.count);
        MW_NEW_UNSET(run, table->object[end], n_rows);
    }
    for (size_t cell = 0; cell < 2 * n_rows; cell++) {
        const int32_t level = ends[cell % 2].codes[cell / 2];
        const char *label = ends[cell % 2].levels.text[level];
        int32_t *known = &number[cell % 2][level];
        if (*known == 0) {
            MW_TRY(mw_dictionary_add(run, &seen, label, strlen(label), known));
            ++*known;
        }
    }
    if (seen.count < 2 || seen.count > MOST_OBJECTS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu object%s, and distributions takes 2 to %d. Name their two "
                       "columns with --modes, or choose some with --where",
                       mw_source_name(table->data), seen.count, mw_plural(seen.count),
                       MOST_OBJECTS);
    if (seen.count > 2 && seen.count == ends[0].levels.count + ends[1].levels.count)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: no object is in both \"%.100s\" and \"%.100s\". Name the two columns "
                       "of objects with --modes",
                       mw_source_name(table->data), table->ends[0]->name, table->ends[1]->name);
    MW_TRY(mw_sort_mode(run, "objects", mw_dictionary_labels(&seen), objects));
    for (int end = 0; end < 2; end++)
        for (size_t row = 0; row < n_rows; row++)
            table->object[end][row] = objects->write_order[number[end][ends[end].codes[row]] - 1];
    return MW_OK;
}

static mw_status gather_samples(mw_run *run, const pair_table *table, mw_samples *samples)
{
    const mw_data *data = table->data;
    mw_column values, counts = {.numbers = &(const double){1}};
    size_t n_empty = 0;
    double sums[2] = {0}, masses[2] = {0}; /* of two objects, and of one with itself */
    MW_TRY(mw_column_as_numbers(run, data, table->value, &values));
    if (table->counts)
        MW_TRY(mw_column_as_numbers(run, data, table->counts, &counts));
    mw_keyed *measurements;
    MW_NEW_UNSET(run, measurements, data->table.n_rows);
    for (size_t row = 0; row < data->table.n_rows; row++) {
        const int32_t a = table->object[0][row], b = table->object[1][row];
        const double value = mw_number_at(&values, row), count = mw_number_at(&counts, row);
        if (!(count >= 0))
            return mw_fail_at_cell(run, data, table->counts, row,
                                   "cannot be a count. Give every row one of 0 or more");
        n_empty += a != b && isnan(value);
        sums[a == b] += isnan(value) ? 0 : count * value;
        masses[a == b] += isnan(value) ? 0 : count;
        if (a != b && !isnan(value) && count > 0)
            measurements[samples->n_values++] = mw_measurement(value, mw_pair_of(a, b), row);
    }
    if (sums[1] > 0 && sums[1] * masses[0] > sums[0] * masses[1])
        return mw_fail(
            run, MW_BAD_DATA,
            "%s looks like similarities: an object has larger values with itself than with others. "
            "Give dissimilarities, such as the largest value less each one, or remove those rows",
            mw_source_name(data));
    MW_TRY(mw_index_samples(run, measurements, table->counts ? &counts : NULL, samples));
    if (n_empty == 0)
        return MW_OK;
    return mw_warn(run, "%zu row%s without a value %s left out.", n_empty, mw_plural(n_empty),
                   n_empty == 1 ? "was" : "were");
}

static mw_status check_pairs(mw_run *run, const mw_data *data, mw_labels objects,
                             const mw_samples *samples)
{
    size_t n_absent = 0;
    for (size_t b = 1; b < objects.count; b++)
        for (size_t a = 0; a < b; a++) {
            n_absent += !mw_is_observed(samples, mw_pair_of(a, b));
            if (n_absent > 0 && run->common->absent != MW_ABSENT_MISSING)
                return mw_fail(run, MW_BAD_DATA,
                               "%s has no value for the pair \"%.100s\" and \"%.100s\". Add its "
                               "rows, or cluster on the other pairs with --absent missing",
                               mw_source_name(data), objects.text[a], objects.text[b]);
        }
    if (samples->n_levels < (objects.count > 2 ? 2U : 1U))
        return mw_fail(run, MW_BAD_DATA,
                       "%s has no two dissimilarities that differ, so no pair is closer than "
                       "another. Check --value",
                       mw_source_name(data));
    if (*samples->levels < 0)
        MW_TRY(mw_warn(run, "Some values are negative. They were taken as dissimilarities, in "
                            "which lower means closer; reverse the sign of similarities."));
    if (n_absent == 0)
        return MW_OK;
    return mw_warn(run, "%zu of the %zu pairs had no value, and played no part.", n_absent,
                   samples->n_pairs);
}

mw_status mw_read_samples(mw_run *run, const mw_data *data, mw_mode *objects, mw_samples *samples,
                          mw_traits *traits)
{
    pair_table table = {data};
    if (run->common->split_columns || run->common->id || run->common->columns)
        return mw_fail(run, MW_BAD_USAGE, "distributions reads no wide table. " LONG_FORM);
    if (data->kind != MW_TABLE)
        return mw_fail(run, MW_BAD_DATA, "%s is no table. " LONG_FORM, mw_source_name(data));
    MW_TRY(cast_roles(run, &table));
    MW_TRY(find_objects(run, &table, objects));
    *samples = (mw_samples){objects->labels.count};
    MW_TRY(gather_samples(run, &table, samples));
    MW_TRY(check_pairs(run, data, objects->labels, samples));
    return mw_gather_traits(run, data, table.others, table.object[0], samples->n_objects, traits);
}
