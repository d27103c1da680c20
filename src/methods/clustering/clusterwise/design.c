#include "methods/clustering/clusterwise/design.h"

#include "core/dictionary.h"
#include "core/keys.h"
#include "core/parallel.h"
#include "core/result.h"

#include <math.h>

enum { ROWS_PER_BLOCK = 1 << 15 };

/* Time grows with the square of their number, and each class estimates all of them. */
enum { MOST_TERMS = 500 };

static mw_status name_levels_part(mw_run *run, size_t factor, const char **name)
{
    return mw_format(run, name, "levels-%zu", factor + 1);
}

static mw_status find_levels(mw_run *run, size_t number, mw_labels seen, mw_labels *levels)
{
    if (run->fitted) {
        const char *name;
        MW_TRY(name_levels_part(run, number, &name));
        return mw_get_labels_part(run, name, levels);
    }
    return mw_sorted_labels(run, seen, levels);
}

static mw_status read_factor(mw_run *run, const mw_regression_table *table, size_t number)
{
    const mw_data *data = table->frame.data;
    mw_regression_factor *factor = &table->factors[number];
    mw_factor seen;
    int32_t *level_of;
    MW_TRY(mw_find_column(run, data, "factors", table->factor_names.text[number], &factor->column));
    MW_TRY(mw_column_as_factor(run, data, factor->column, &seen));
    MW_TRY(find_levels(run, number, seen.levels, &factor->levels));
    MW_TRY(mw_match_labels(run, seen.levels, factor->levels, &level_of));
    MW_NEW_UNSET(run, factor->codes, table->frame.n_rows);
    for (size_t i = 0; i < table->frame.n_rows; i++) {
        factor->codes[i] =
            seen.codes[i] == MW_MISSING_CODE ? MW_MISSING_CODE : level_of[seen.codes[i]];
        if (run->fitted && factor->codes[i] == MW_MISSING_CODE)
            return mw_fail_at_cell(run, data, factor->column, i,
                                   "is not a level that the model was fitted to. Correct it, or "
                                   "leave the row out with --where.");
    }
    return MW_OK;
}

static mw_status name_factors(mw_run *run, const mw_data *data, const char *list, mw_labels *names)
{
    if (run->fitted)
        return mw_get_labels_part(run, "factors", names);
    mw_column_list columns;
    MW_TRY(mw_find_columns(run, data, "factors", list, &columns));
    return mw_name_columns(run, columns, names);
}

static mw_status name_terms(mw_run *run, mw_regression_table *table)
{
    size_t count = 1 + table->frame.n_variables;
    for (size_t f = 0; f < table->factor_names.count; f++)
        count += MW_MAX(table->factors[f].levels.count, 1) - 1;
    if (count > MOST_TERMS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s gives %zu regression terms, and the limit is %d. Choose fewer with "
                       "--columns, or merge the levels of --factors.",
                       mw_source_name(table->frame.data), count, MOST_TERMS);
    const char **names;
    MW_NEW(run, names, count);
    table->terms = (mw_labels){count, names};
    *names++ = "(intercept)";
    for (size_t j = 0; j < table->frame.n_variables; j++)
        *names++ = table->frame.variable_names.text[j];
    for (size_t f = 0; f < table->factor_names.count; f++)
        for (size_t level = 1; level < table->factors[f].levels.count; level++)
            MW_TRY(mw_format(run, names++, "%s: %s", table->factor_names.text[f],
                             table->factors[f].levels.text[level]));
    return MW_OK;
}

mw_status mw_read_regression_table(mw_run *run, const mw_data *data, const char *factors,
                                   mw_regression_table *table)
{
    *table = (mw_regression_table){0};
    mw_frame_rules rules = {.binary_words = true,
                            .no_variables_needed = factors || run->fitted,
                            .own_roles = {{"factors", factors}}};
    mw_labels expected;
    if (run->fitted) {
        MW_TRY(mw_get_labels_part(run, "variables", &expected));
        rules.expected = &expected;
    }
    MW_TRY(mw_read_frame(run, data, &rules, &table->frame));
    if (table->frame.target)
        MW_TRY(mw_column_as_numbers(run, table->frame.data, table->frame.target, &table->target));
    MW_TRY(name_factors(run, table->frame.data, factors, &table->factor_names));
    MW_NEW(run, table->factors, table->factor_names.count);
    for (size_t f = 0; f < table->factor_names.count; f++)
        MW_TRY(read_factor(run, table, f));
    return name_terms(run, table);
}

mw_status mw_save_regression_terms(mw_run *run, const mw_regression_table *table)
{
    MW_TRY(mw_add_labels_part(run, "variables", table->frame.variable_names));
    MW_TRY(mw_add_labels_part(run, "factors", table->factor_names));
    for (size_t f = 0; f < table->factor_names.count; f++) {
        const char *name;
        MW_TRY(name_levels_part(run, f, &name));
        MW_TRY(mw_add_labels_part(run, name, table->factors[f].levels));
    }
    return MW_OK;
}

static bool is_complete(const mw_regression_table *table, size_t row, bool needs_target)
{
    for (size_t j = 0; table->frame.n_missing > 0 && j < table->frame.n_variables; j++)
        if (isnan(mw_number_at(&table->frame.variables[j], row)))
            return false;
    for (size_t f = 0; f < table->factor_names.count; f++)
        if (table->factors[f].codes[row] == MW_MISSING_CODE)
            return false;
    return !needs_target || !isnan(mw_number_at(&table->target, row));
}

/* Numbers the groups that have a used row in order of appearance, and puts their rows together. */
static mw_status gather_groups(mw_run *run, const mw_frame *frame, const size_t *rows,
                               mw_regression_design *design)
{
    const size_t n_rows = design->row_labels.count;
    mw_factor groups;
    size_t *size, *next, *first_row, n_units = 0;
    const char **labels;
    MW_TRY(mw_column_as_factor(run, frame->data, frame->group, &groups));
    MW_NEW(run, size, groups.levels.count);
    MW_NEW(run, next, groups.levels.count);
    MW_NEW(run, first_row, groups.levels.count + 1);
    MW_NEW(run, labels, groups.levels.count);
    for (size_t i = 0; i < n_rows; i++) {
        if (groups.codes[rows[i]] == MW_MISSING_CODE)
            return mw_fail_at_cell(run, frame->data, frame->group, rows[i],
                                   "puts its row in no group. Fill it in, or remove the row.");
        size[groups.codes[rows[i]]]++;
    }
    for (size_t g = 0; g < groups.levels.count; g++)
        if (size[g] > 0) {
            labels[n_units] = groups.levels.text[g];
            next[g] = first_row[n_units++];
            first_row[n_units] = next[g] + size[g];
        }
    for (size_t i = 0; i < n_rows; i++)
        design->place[i] = next[groups.codes[rows[i]]]++;
    design->units.count = n_units;
    design->units.first_row = first_row;
    design->unit_labels = (mw_labels){n_units, labels};
    return MW_OK;
}

typedef struct filling {
    const mw_regression_table *table;
    const size_t *rows;
    bool with_target;
    const mw_regression_design *design;
} filling;

static mw_status fill_variables(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const filling *task = argument;
    const mw_regression_table *table = task->table;
    const mw_matrix variables = task->design->units.variables;
    for (size_t i = begin; i < end; i++) {
        const size_t place = task->design->place[i], row = task->rows[i];
        size_t term = 0;
        mw_row(variables, term++)[place] = 1;
        for (size_t j = 0; j < table->frame.n_variables; j++)
            mw_row(variables, term++)[place] = mw_number_at(&table->frame.variables[j], row);
        for (size_t f = 0; f < table->factor_names.count; f++) {
            const size_t level = (size_t)table->factors[f].codes[row];
            if (level > 0)
                mw_row(variables, term + level - 1)[place] = 1;
            term += table->factors[f].levels.count - 1;
        }
        if (task->with_target)
            mw_row(variables, term)[place] = mw_number_at(&table->target, row);
    }
    return MW_OK;
}

mw_status mw_build_regression_design(mw_run *run, const mw_regression_table *table,
                                     bool predictors_only, mw_regression_design *design)
{
    const mw_frame *frame = &table->frame;
    size_t *rows, n_used = 0;
    const char **labels;
    *design = (mw_regression_design){0};
    MW_NEW_UNSET(run, rows, frame->n_rows);
    MW_NEW_UNSET(run, labels, frame->n_rows);
    MW_NEW_UNSET(run, design->place, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++)
        if (is_complete(table, i, !predictors_only)) {
            labels[n_used] = frame->labels.text[i];
            design->place[n_used] = n_used;
            rows[n_used++] = i;
        }
    design->unit_labels = design->row_labels = (mw_labels){n_used, labels};
    design->units.count = n_used;
    if (frame->group && !predictors_only)
        MW_TRY(gather_groups(run, frame, rows, design));
    MW_TRY(mw_scratch_matrix(run, table->terms.count + 1, n_used, &design->units.variables));
    MW_TRY(mw_parallel_for(run, n_used, ROWS_PER_BLOCK, fill_variables,
                           &(filling){table, rows, !predictors_only, design}));
    mw_release(run, rows);
    return MW_OK;
}
