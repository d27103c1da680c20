/* Tells a stack of proximities from place x time x variable data, each of them long or wide. */
#include "core/dictionary.h"
#include "core/keys.h"
#include "core/likely_names.h"
#include "core/long_form.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/scaling/sources/sources.h"

enum { N_KEYS = 3 };

/* In a triangle without its diagonal, each column lacks one object. */
static mw_status hold_same_objects(mw_run *run, const mw_data *data, const mw_column *a,
                                   const mw_column *b, bool *same)
{
    const size_t mark = mw_mark(run);
    mw_factor first, second;
    int32_t *positions = NULL;
    size_t n_shared = 0;
    MW_TRY(mw_column_as_factor(run, data, a, &first));
    MW_TRY(mw_column_as_factor(run, data, b, &second));
    MW_TRY(mw_match_labels(run, first.levels, second.levels, &positions));
    for (size_t i = 0; i < first.levels.count; i++)
        n_shared += positions[i] != MW_MISSING_CODE;
    /* Words that two columns share name objects, whereas numbers may merely count both. */
    *same = n_shared > 0 && (n_shared + 1 >= MW_MAX(first.levels.count, second.levels.count) ||
                             (!a->numbers && 2 * n_shared > first.levels.count));
    mw_rewind(run, mark);
    return MW_OK;
}

/* Whether two columns, each of which repeats, tell all rows apart. */
static mw_status identify_rows(mw_run *run, const mw_data *data, const mw_column *const keys[2],
                               bool *identify)
{
    const size_t mark = mw_mark(run), n_rows = data->table.n_rows;
    mw_factor factors[2];
    for (int k = 0; k < 2; k++)
        MW_TRY(mw_column_as_factor(run, data, keys[k], &factors[k]));
    *identify = factors[0].levels.count < n_rows && factors[1].levels.count < n_rows;
    if (*identify)
        MW_TRY(
            mw_identify_rows(run, data, (mw_column_list){2, (const mw_column **)keys}, identify));
    mw_rewind(run, mark);
    return MW_OK;
}

/* The first column and that of the time, or else the first two; or those that --modes names. */
static mw_status find_wide_keys(mw_run *run, const mw_data *data, const char *time,
                                mw_column_list all, const mw_column *keys[2])
{
    mw_column_list named;
    MW_TRY(mw_find_columns(run, data, "modes", run->common->modes, &named));
    if (named.count > 0)
        all = named;
    keys[0] = all.column[0];
    keys[1] = named.count == 0 || named.count == 2 ? all.column[1] : NULL;
    for (size_t j = 2; j < all.count && named.count == 0; j++)
        if (time ? mw_same_ignoring_case(all.column[j]->name, time)
                 : mw_is_named_like_time(all.column[j]->name) &&
                       !mw_is_named_like_time(keys[0]->name) &&
                       !mw_is_named_like_time(keys[1]->name))
            keys[1] = all.column[j];
    if (run->common->id)
        MW_TRY(mw_find_column(run, data, "id", run->common->id, &keys[keys[1] == all.column[0]]));
    return MW_OK;
}

/* Repeats the rows of the two keys for each column of values. */
static mw_status melt(mw_run *run, const mw_data *data, const mw_column *const keys[2],
                      mw_column_list values, mw_data *melted)
{
    const size_t n_rows = data->table.n_rows, n_cells = mw_times(n_rows, values.count);
    mw_column *columns;
    int32_t *codes[N_KEYS];
    double *numbers;
    uint32_t *lines;
    mw_factor factors[N_KEYS];
    MW_NEW(run, columns, N_KEYS + 1);
    MW_NEW(run, numbers, n_cells);
    MW_NEW(run, lines, n_cells);
    MW_TRY(mw_name_columns(run, values, &factors[2].levels));
    for (int k = 0; k < N_KEYS; k++) {
        if (k < 2)
            MW_TRY(mw_read_key(run, data, keys[k], &factors[k]));
        MW_NEW(run, codes[k], n_cells);
        columns[k] =
            (mw_column){k < 2 ? keys[k]->name : "column", .codes = codes[k],
                        .levels = factors[k].levels, .doubt = k < 2 ? keys[k]->doubt : NULL};
    }
    for (size_t j = 0, cell = 0; j < values.count; j++) {
        mw_column numeric;
        MW_TRY(mw_column_as_numbers(run, data, values.column[j], &numeric));
        for (size_t row = 0; row < n_rows; row++, cell++) {
            codes[0][cell] = factors[0].codes[row];
            codes[1][cell] = factors[1].codes[row];
            codes[2][cell] = (int32_t)j;
            numbers[cell] = mw_number_at(&numeric, row);
            lines[cell] = data->table.lines ? data->table.lines[row] : 0;
        }
    }
    columns[N_KEYS] = (mw_column){"value", numbers, 1};
    *melted = (mw_data){
        MW_TABLE, data->source,
        .table = {n_cells, N_KEYS + 1, columns, .lines = data->table.lines ? lines : NULL}};
    return MW_OK;
}

/* A wide table has two keys, and a column for each variable, source or object. */
static mw_status judge_width(mw_run *run, const mw_data *data, const char *time, mw_column_list all,
                             const mw_column *keys[2], bool *is_wide)
{
    const mw_common_options *common = run->common;
    MW_TRY(find_wide_keys(run, data, time, all, keys));
    /* A bare square matrix may repeat its numbers by chance. */
    if (keys[1] && (!keys[0]->numbers || data->table.n_rows > all.count))
        MW_TRY(identify_rows(run, data, keys, is_wide));
    /* The places may stand anywhere, if they are the first words. */
    for (size_t j = 1; j < all.count && keys[1] && keys[0]->numbers && !*is_wide; j++) {
        if (all.column[j]->numbers || all.column[j] == keys[1] || common->modes || common->id)
            continue;
        keys[1] = mw_is_named_like_time(keys[0]->name) ? keys[0] : keys[1];
        keys[0] = all.column[j];
        MW_TRY(identify_rows(run, data, keys, is_wide));
    }
    /* With only one source or variable, the third key of a long table is constant. */
    mw_factor third = {0};
    if (*is_wide && all.count == N_KEYS + 1 && !common->columns && keys[1] == all.column[1])
        MW_TRY(mw_column_as_factor(run, data, all.column[2], &third));
    *is_wide &= third.levels.count != 1;
    return MW_OK;
}

static mw_status melt_if_wide(mw_run *run, const mw_data *data, const char *time, mw_data *melted)
{
    const mw_common_options *common = run->common;
    mw_column_list all, listed, values = {0};
    const mw_column *keys[2];
    bool is_wide = false;
    if (data->kind != MW_TABLE || common->value || common->split_columns)
        return MW_OK;
    MW_TRY(mw_list_long_columns(run, data, &all));
    if (all.count < N_KEYS)
        return MW_OK;
    MW_TRY(judge_width(run, data, time, all, keys, &is_wide));
    if (!is_wide)
        return MW_OK;
    MW_TRY(mw_find_columns(run, data, "columns", common->columns, &listed));
    all = listed.count > 0 ? listed : all;
    MW_NEW(run, values.column, all.count);
    for (size_t j = 0; j < all.count; j++) {
        const mw_column *column = all.column[j];
        bool holds_values = listed.count > 0;
        if (column == keys[0] || column == keys[1])
            continue;
        if (!holds_values) {
            MW_TRY(mw_refuse_unclaimed_weight(run, data, column));
            MW_TRY(mw_holds_values(run, data, column, false, &holds_values));
        }
        if (holds_values)
            values.column[values.count++] = column;
    }
    if (values.count == 0)
        return MW_OK;
    MW_TRY(melt(run, data, keys, values, melted));
    return mw_record_role(run, "variables", melted->table.columns[2].levels);
}

/* Whether the columns of a melted table were objects. Then the rows' objects become the key before
 * them, whichever side of the source they stood on. */
static mw_status pair_rows_with_columns(mw_run *run, const mw_data *melted, bool *were_objects)
{
    mw_column *columns = (mw_column *)melted->table.columns;
    bool same = false;
    MW_TRY(hold_same_objects(run, melted, &columns[0], &columns[2], &same));
    if (same) {
        const mw_column sources = columns[1];
        columns[1] = columns[0];
        columns[0] = sources;
    }
    return hold_same_objects(run, melted, &columns[1], &columns[2], were_objects);
}

/* Where a list of pairs has its source between the two objects, names the modes in their order. */
static mw_status reunite_pairs(mw_run *run, const mw_data *data, const char **modes)
{
    mw_column_list keys = {0};
    bool are_pairs = false, are_neighbours = false;
    if (data->kind == MW_TABLE && !*modes)
        MW_TRY(mw_list_long_columns(run, data, &keys));
    if (keys.count != N_KEYS + 1 || keys.column[0]->numbers)
        return MW_OK;
    MW_TRY(hold_same_objects(run, data, keys.column[0], keys.column[2], &are_pairs));
    if (are_pairs)
        MW_TRY(hold_same_objects(run, data, keys.column[0], keys.column[1], &are_neighbours));
    return are_pairs && !are_neighbours ? mw_format(run, modes, "%s,%s,%s", keys.column[0]->name,
                                                    keys.column[2]->name, keys.column[1]->name)
                                        : MW_OK;
}

/* Three keys, of which no neighbours hold the same objects. */
static mw_status is_panel(mw_run *run, const mw_data *data, bool *panel)
{
    if (data->kind == MW_ARRAY) {
        const size_t *extent = data->array.extent;
        *panel = data->array.n_modes == N_KEYS && extent[0] != extent[1] && extent[1] != extent[2];
        return MW_OK;
    }
    mw_column_list keys = {0};
    *panel = run->common->split_columns != NULL;
    if (data->kind != MW_TABLE || *panel)
        return MW_OK;
    MW_TRY(run->common->modes ? mw_find_columns(run, data, "modes", run->common->modes, &keys)
                              : mw_list_long_columns(run, data, &keys));
    *panel =
        keys.count == (run->common->modes ? N_KEYS : N_KEYS + 1) && data->table.n_rows > N_KEYS + 1;
    for (size_t k = 0; k + 1 < N_KEYS && *panel; k++) {
        bool same = false;
        MW_TRY(hold_same_objects(run, data, keys.column[k], keys.column[k + 1], &same));
        *panel = !same;
    }
    return MW_OK;
}

static mw_status read_long_form(mw_run *run, const mw_data *data, const mw_source_options *options,
                                mw_source_data *read)
{
    bool panel = options->time || options->period.given || options->ranks;
    if (!panel && run->common->proximity == MW_PROXIMITY_UNSAID && !options->symmetrise)
        MW_TRY(is_panel(run, data, &panel));
    return panel ? mw_sources_of_panel(run, data, options, read)
                 : mw_sources_of_proximities(run, data, options, &read->fitted);
}

mw_status mw_read_sources(mw_run *run, const mw_data *data, const mw_source_options *options,
                          mw_source_data *read)
{
    mw_data melted = {0};
    *read = (mw_source_data){0};
    MW_TRY(melt_if_wide(run, data, options->time, &melted));
    const mw_common_options *given = run->common;
    mw_common_options rest = *given;
    bool were_objects = false;
    if (melted.table.columns) {
        if (!options->time)
            MW_TRY(pair_rows_with_columns(run, &melted, &were_objects));
        /* The options that name columns have done their work, and those columns are gone. */
        rest.id = rest.columns = rest.drop = rest.modes = NULL;
        data = &melted;
    } else {
        MW_TRY(reunite_pairs(run, data, &rest.modes));
    }
    if (were_objects)
        rest.absent = MW_ABSENT_MISSING; /* a triangle lacks a row and a column */
    run->common = &rest;
    const mw_status status = read_long_form(run, data, options, read);
    run->common = given;
    return status;
}
