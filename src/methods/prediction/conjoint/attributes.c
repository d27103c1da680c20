/* Which columns are attributes. Files also number their profiles and describe their respondents. */
#include "core/matching.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/prediction/conjoint/study.h"

#include <math.h>

enum { FEWEST_NUMBERED_PROFILES = 6 };

/* Whether rows that agree on `key` also agree on `other`, as far as both are filled. */
static mw_status settles(mw_run *run, const mw_data *data, mw_factor key, mw_factor other,
                         bool *is_settled)
{
    int32_t *seen; /* from 1 */
    MW_NEW(run, seen, key.levels.count);
    *is_settled = true;
    for (size_t i = 0; *is_settled && i < data->table.n_rows; i++)
        if (key.codes[i] != MW_MISSING_CODE && other.codes[i] != MW_MISSING_CODE) {
            *is_settled = !seen[key.codes[i]] || seen[key.codes[i]] == other.codes[i] + 1;
            seen[key.codes[i]] = other.codes[i] + 1;
        }
    mw_release(run, seen);
    return MW_OK;
}

static bool is_named_as_label(const char *name)
{
    return mw_matches_any(name, MW_LABELS_OF("profile*", "task", "task*id", "card", "card*id",
                                             "card*no", "card*number", "concept", "concept*id",
                                             "trial", "stimulus", "order", "question", "position"));
}

/* Text, or whole numbers that count its levels. */
static bool could_be_label(const mw_data *data, const mw_column *column, size_t n_levels)
{
    for (size_t i = 0; column->numbers && i < data->table.n_rows; i++) {
        const double number = mw_number_at(column, i);
        if (number < 0 || number > (double)n_levels || number > floor(number))
            return false;
    }
    return n_levels >= FEWEST_NUMBERED_PROFILES;
}

/* A column labels the profiles if its name says so and it is more than a few words, or if it
 * settles two or more other columns and all of them. */
static mw_status labels_profiles(mw_run *run, const mw_data *data, mw_column_list columns,
                                 const mw_factor *factors, size_t j, bool *is_label)
{
    const mw_column *column = columns.column[j];
    *is_label = is_named_as_label(column->name) &&
                (column->numbers || factors[j].levels.count >= FEWEST_NUMBERED_PROFILES);
    if (*is_label || columns.count < 3)
        return MW_OK;
    *is_label = could_be_label(data, column, factors[j].levels.count);
    for (size_t other = 0; *is_label && other < columns.count; other++)
        MW_TRY(settles(run, data, factors[j], factors[other], is_label));
    return MW_OK;
}

/* The columns of --columns, or else all, but for those with another role. */
static mw_status list_candidates(mw_run *run, const mw_data *data,
                                 const mw_conjoint_options *options, mw_column_list *candidates)
{
    const mw_common_options *common = &options->common;
    const mw_column *id, *target;
    mw_column_list dropped, holdout, named;
    bool *is_taken;
    MW_TRY(mw_find_column(run, data, "id", common->id, &id));
    MW_TRY(mw_find_column(run, data, "target", common->target, &target));
    MW_TRY(mw_find_columns(run, data, "drop", common->drop, &dropped));
    MW_TRY(mw_find_columns(run, data, "holdout", options->holdout, &holdout));
    MW_TRY(mw_find_columns(run, data, "columns", common->columns, &named));
    const mw_column *first = data->table.columns;
    MW_NEW(run, is_taken, data->table.n_columns);
    is_taken[0] = mw_is_row_counter(run, data, first);
    is_taken[id - first] = is_taken[target - first] = true;
    for (size_t j = 0; j < dropped.count; j++)
        is_taken[dropped.column[j] - first] = true;
    for (size_t j = 0; j < holdout.count; j++)
        is_taken[holdout.column[j] - first] = true;
    *candidates = (mw_column_list){0};
    MW_NEW(run, candidates->column, data->table.n_columns);
    for (size_t j = 0; j < (common->columns ? named.count : data->table.n_columns); j++) {
        const mw_column *column = common->columns ? named.column[j] : first + j;
        if (!is_taken[column - first])
            candidates->column[candidates->count++] = column;
    }
    return MW_OK;
}

/* Such as remarks, which as attributes would cost every row in which they are empty. */
static mw_status leave_out_the_mostly_empty(mw_run *run, const mw_data *data, const char *target,
                                            mw_column_list *columns)
{
    const mw_column *ratings;
    mw_factor rated, filled;
    MW_TRY(mw_find_column(run, data, "target", target, &ratings));
    MW_TRY(mw_column_as_factor(run, data, ratings, &rated));
    const size_t n_rows = data->table.n_rows;
    size_t n_kept = 0;
    for (size_t j = 0; j < columns->count; j++) {
        MW_TRY(mw_column_as_factor(run, data, columns->column[j], &filled));
        if (2 * (n_rows - filled.n_missing) >= n_rows - rated.n_missing)
            columns->column[n_kept++] = columns->column[j];
        else
            MW_TRY(mw_warn(run,
                           "\"%.100s\" is not taken as an attribute, since it is mostly empty.",
                           columns->column[j]->name));
    }
    columns->count = n_kept;
    return MW_OK;
}

/* Keeps the columns that vary within a respondent, with their levels. */
static mw_status keep_varying(mw_run *run, const mw_data *data, const mw_common_options *common,
                              mw_column_list *columns, mw_factor *factors)
{
    const mw_column *id;
    mw_factor respondents;
    MW_TRY(mw_find_column(run, data, "id", common->id, &id));
    MW_TRY(mw_column_as_factor(run, data, id, &respondents));
    size_t n_kept = 0;
    for (size_t j = 0; j < columns->count; j++) {
        const mw_column *column = columns->column[j];
        bool is_fixed;
        MW_TRY(mw_column_as_factor(run, data, column, &factors[n_kept]));
        MW_TRY(settles(run, data, respondents, factors[n_kept], &is_fixed));
        if (!is_fixed)
            columns->column[n_kept++] = column;
        else if (common->columns)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: no respondent rated two levels of \"%.100s\", so the design cannot "
                           "identify its part-worths. Leave it out of --columns, or check --id",
                           mw_source_name(data), column->name);
        else
            MW_TRY(mw_warn(run,
                           "\"%.100s\" is not taken as an attribute, since no respondent rated two "
                           "of its levels.",
                           column->name));
    }
    columns->count = n_kept;
    return MW_OK;
}

mw_status mw_find_attributes(mw_run *run, const mw_data *data, const mw_conjoint_options *options,
                             mw_labels *names)
{
    mw_column_list candidates, kept = {0};
    mw_factor *factors;
    MW_TRY(mw_as_table(run, data, &data));
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(list_candidates(run, data, options, &candidates));
    if (!options->common.columns)
        MW_TRY(leave_out_the_mostly_empty(run, data, options->common.target, &candidates));
    MW_NEW(run, factors, candidates.count);
    MW_NEW(run, kept.column, candidates.count);
    MW_TRY(keep_varying(run, data, &options->common, &candidates, factors));
    for (size_t j = 0; j < candidates.count; j++) {
        bool is_label = false;
        if (!options->common.columns)
            MW_TRY(labels_profiles(run, data, candidates, factors, j, &is_label));
        if (!is_label)
            kept.column[kept.count++] = candidates.column[j];
    }
    if (kept.count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has no attribute that varies within a respondent. Give a row for each "
                       "respondent and profile, with a column for each attribute, and check --id",
                       mw_source_name(data));
    return mw_name_columns(run, kept, names);
}
