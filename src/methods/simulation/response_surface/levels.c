#include "methods/simulation/response_surface/levels.h"

#include "core/result.h"
#include "core/roles.h"
#include "methods/prediction/classifier/classes.h"

#include <math.h>

enum { MOST_SPELLINGS = 50 };

static mw_status copy_table(mw_run *run, const mw_data *data, mw_coded_table *coded)
{
    MW_TRY(mw_as_table(run, data, &data));
    coded->data = *data;
    MW_NEW(run, coded->columns, data->table.n_columns);
    MW_NEW(run, coded->levels, data->table.n_columns);
    for (size_t j = 0; j < data->table.n_columns; j++) {
        coded->columns[j] = data->table.columns[j];
        coded->levels[j] = (mw_level_pair){{"", ""}};
    }
    coded->data.table.columns = coded->columns;
    return MW_OK;
}

static mw_status code_column(mw_run *run, mw_coded_table *coded, size_t j, mw_level_pair pair)
{
    mw_column *column = &coded->columns[j];
    mw_classes matched;
    mw_factor cells;
    double *numbers;
    MW_TRY(mw_match_classes(run, &coded->data, column, (mw_labels){2, pair.label}, &matched));
    MW_TRY(mw_column_as_factor(run, &coded->data, column, &cells));
    MW_NEW_UNSET(run, numbers, matched.n_rows);
    for (size_t i = 0; i < matched.n_rows; i++) {
        numbers[i] = matched.of_row[i] == MW_MISSING_CODE ? NAN : (double)matched.of_row[i];
        if (isnan(numbers[i]) && cells.codes[i] != MW_MISSING_CODE &&
            mw_read_cell(cells.levels.text[cells.codes[i]], &(double){0}) != MW_CELL_MISSING)
            return mw_fail_at_cell(run, &coded->data, column, i,
                                   "was not among the runs. Write \"%.100s\" or \"%.100s\"",
                                   pair.label[0], pair.label[1]);
    }
    *column = (mw_column){column->name, numbers, 1};
    coded->levels[j] = pair;
    return MW_OK;
}

/* None if the column holds numbers or free text, or is the `point` of a design of ours. */
static mw_status list_levels(mw_run *run, const mw_data *data, const mw_column *column,
                             mw_labels *levels)
{
    bool holds_numbers;
    *levels = (mw_labels){0};
    MW_TRY(mw_holds_values(run, data, column, false, &holds_numbers));
    if (holds_numbers || column->levels.count > MOST_SPELLINGS)
        return MW_OK;
    MW_TRY(mw_list_classes(run, data, column, levels));
    for (size_t k = 0; k < levels->count; k++)
        if (mw_same_ignoring_case(column->name, "point") &&
            mw_same_ignoring_case(levels->text[k], "cube"))
            levels->count = 0;
    return MW_OK;
}

mw_status mw_code_two_levels(mw_run *run, const mw_data *data, const char *targets,
                             mw_coded_table *coded)
{
    const mw_own_role exempt[] = {
        {"target", targets}, {"group", run->common->group}, {"id", run->common->id}};
    bool *is_exempt;
    MW_TRY(copy_table(run, data, coded));
    MW_NEW(run, is_exempt, coded->data.table.n_columns);
    for (size_t r = 0; r < MW_COUNT(exempt); r++) {
        mw_column_list named = {1, &(const mw_column *){NULL}};
        if (!exempt[r].list)
            continue;
        MW_TRY(r == 0 ? mw_find_columns(run, &coded->data, exempt[r].option, targets, &named)
                      : mw_find_column(run, &coded->data, exempt[r].option, exempt[r].list,
                                       named.column));
        for (size_t c = 0; c < named.count; c++)
            is_exempt[named.column[c] - coded->columns] = true;
    }
    for (size_t j = 0; j < coded->data.table.n_columns; j++) {
        mw_labels levels;
        MW_TRY(list_levels(run, &coded->data, &coded->columns[j], &levels));
        if (levels.count == 2 && !is_exempt[j])
            MW_TRY(code_column(run, coded, j, (mw_level_pair){{levels.text[0], levels.text[1]}}));
    }
    return MW_OK;
}

mw_status mw_code_fitted_levels(mw_run *run, const mw_data *data, mw_labels variables,
                                const mw_level_pair *levels, mw_coded_table *coded)
{
    mw_column_list columns;
    MW_TRY(copy_table(run, data, coded));
    MW_TRY(mw_find_fitted_columns(run, &coded->data, variables, &columns));
    for (size_t v = 0; v < variables.count; v++)
        if (mw_has_levels(levels[v]))
            MW_TRY(
                code_column(run, coded, (size_t)(columns.column[v] - coded->columns), levels[v]));
    return MW_OK;
}

mw_status mw_warn_of_many_levels(mw_run *run, const mw_frame *frame)
{
    for (size_t j = 0; j <= frame->annotations.count; j++) {
        const mw_column *column = j > 0 ? frame->annotations.column[j - 1] : frame->id;
        mw_labels levels = {0};
        if (column)
            MW_TRY(list_levels(run, frame->data, column, &levels));
        if (levels.count > 2 && 3 * levels.count <= frame->n_rows)
            MW_TRY(mw_warn(run,
                           "\"%s\" has %zu levels, and is not in the model: a text factor has two. "
                           "Give it to --group, or fit each level with --where.",
                           column->name, levels.count));
    }
    return MW_OK;
}
