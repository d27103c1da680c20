/* Which columns are numbers to be binned, and which are categories. */
#include "core/column_lists.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/prediction/classifier/classes.h"
#include "methods/prediction/dual_scaling/binning.h"

#include <string.h>

enum { FEW_LEVELS = 20 };

mw_status mw_code_by_levels(mw_run *run, const mw_data *data, const mw_column *column,
                            mw_labels levels, mw_column *coded)
{
    mw_factor cells = {0};
    mw_classes matched;
    int32_t *codes;
    MW_NEW_UNSET(run, codes, data->table.n_rows);
    const size_t mark = mw_mark(run);
    MW_TRY(mw_match_classes(run, data, column, levels, &matched));
    memcpy(codes, matched.of_row, matched.n_rows * sizeof *codes);
    if (matched.n_known < matched.n_rows)
        MW_TRY(mw_column_as_factor(run, data, column, &cells));
    for (size_t i = 0; cells.codes && i < matched.n_rows; i++)
        if (codes[i] == MW_MISSING_CODE && cells.codes[i] != MW_MISSING_CODE &&
            mw_read_cell(cells.levels.text[cells.codes[i]], &(double){0}) != MW_CELL_MISSING)
            codes[i] = (int32_t)levels.count;
    mw_rewind(run, mark);
    *coded = (mw_column){.name = column->name, .codes = codes, .levels = levels};
    return MW_OK;
}

/* Leaves `variable` without a name if it is rather a label, which would be learned by heart. */
static mw_status read_variable(mw_run *run, const mw_data *data, const mw_column *column,
                               bool is_categorical, mw_column *variable)
{
    bool holds_numbers = false;
    if (!is_categorical)
        MW_TRY(mw_holds_values(run, data, column, false, &holds_numbers));
    if (holds_numbers)
        return mw_column_as_numbers(run, data, column, variable);
    mw_labels levels;
    MW_TRY(mw_list_classes(run, data, column, &levels));
    if (is_categorical || levels.count <= MW_MAX(FEW_LEVELS, data->table.n_rows / 2))
        return mw_code_by_levels(run, data, column, levels, variable);
    return mw_warn(run,
                   "%s differs in most rows, so it was left out. To use it, name it in "
                   "--categorical.",
                   column->name);
}

mw_status mw_read_mixed_table(mw_run *run, const mw_frame *frame, const char *categorical,
                              mw_mixed_table *table)
{
    mw_column_list named;
    const char **names;
    size_t count = 0;
    *table = (mw_mixed_table){.n_rows = frame->n_rows};
    MW_TRY(mw_find_columns(run, frame->data, "categorical", categorical, &named));
    MW_NEW(run, table->columns, frame->n_variables);
    MW_NEW(run, names, frame->n_variables);
    for (size_t j = 0; j < frame->n_variables; j++) {
        const mw_column *column = &frame->variables[j];
        mw_column *variable = &table->columns[count];
        MW_TRY(
            read_variable(run, frame->data, column, mw_lists_name(named, column->name), variable));
        if (variable->name)
            names[count++] = column->name;
    }
    table->names = (mw_labels){count, names};
    if (count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: every column is text that differs in most rows. Group its values, or "
                       "name it in --categorical",
                       mw_source_name(frame->data));
    return MW_OK;
}
