/* Reading --mask. A mark is anything but 0, no or false. */
#include "core/text.h"
#include "methods/multiway/components/mask.h"

/* The array's modes are the tensor's last ones. */
static mw_status read_array(mw_run *run, const mw_data *data, const mw_tensor *tensor,
                            mw_mask *mask)
{
    const mw_array *array = &data->array;
    const int first = tensor->n_modes - array->n_modes;
    bool fits = first >= 0 && array->n_modes > 0;
    for (int n = 0; fits && n < array->n_modes; n++)
        fits = array->extent[n] == tensor->extent[first + n];
    if (!fits)
        return mw_fail(run, MW_BAD_DATA,
                       "--mask: %s has another shape than the data. Give it the shape of the "
                       "whole array, or of one sample",
                       mw_source_name(data));
    MW_TRY(mw_new_mask(run, tensor, mw_all_modes(array->n_modes) << first, mask));
    size_t index[MW_MAX_MODES] = {0};
    do {
        ptrdiff_t from = 0;
        size_t to = 0;
        for (int n = 0; n < array->n_modes; n++) {
            from += (ptrdiff_t)index[n] * array->stride[n];
            to +=
                mw_level_written_at(&tensor->modes[first + n], index[n]) * mask->stride[first + n];
        }
        mask->is_masked[to] = array->values[from] != 0;
    } while (mw_next_cell(array->n_modes, array->extent, index));
    return MW_OK;
}

static mw_status read_mark(mw_run *run, const mw_data *data, const mw_column *column, size_t row,
                           bool *is_marked)
{
    if (column->numbers) {
        *is_marked = mw_number_at(column, row) != 0;
        return MW_OK;
    }
    const int32_t code = column->codes[row];
    const char *word = code == MW_MISSING_CODE ? "yes" : column->levels.text[code];
    *is_marked = mw_same_ignoring_case(word, "yes") || mw_same_ignoring_case(word, "true");
    if (*is_marked || mw_same_ignoring_case(word, "no") || mw_same_ignoring_case(word, "false"))
        return MW_OK;
    return mw_fail_at_cell(run, data, column, row,
                           "is no mark. Write 1 to mask a cell and 0 to keep it, or name the "
                           "column after a mode");
}

/* Moves each row's cell to the level that `column` names. */
static mw_status add_offsets(mw_run *run, const mw_data *data, const mw_column *column,
                             const mw_mode *mode, size_t stride, size_t *cells)
{
    mw_factor factor;
    int32_t *levels;
    MW_TRY(mw_column_as_factor(run, data, column, &factor));
    MW_TRY(mw_match_levels(run, factor.levels, mode->labels, &levels));
    for (size_t row = 0; row < data->table.n_rows; row++) {
        if (factor.codes[row] == MW_MISSING_CODE || levels[factor.codes[row]] == MW_MISSING_CODE)
            return mw_fail_at_cell(run, data, column, row,
                                   "is not a level of %s in the data. Correct it or remove the row",
                                   mode->name);
        cells[row] += (size_t)levels[factor.codes[row]] * stride;
    }
    return MW_OK;
}

static mw_status read_table(mw_run *run, const mw_data *data, const mw_tensor *tensor,
                            mw_mask *mask)
{
    const mw_table *table = &data->table;
    const mw_column *columns[MW_MAX_MODES] = {0}, *marks = NULL;
    unsigned modes = 0;
    size_t n_others = 0;
    for (size_t j = 0; j < table->n_columns; j++) {
        const int mode = mw_mode_named(tensor, table->columns[j].name);
        if (mode < 0) {
            marks = &table->columns[j];
            n_others++;
        } else {
            columns[mode] = &table->columns[j];
            modes |= 1U << mode;
        }
    }
    if (!modes || n_others > 1) {
        const char *names;
        MW_TRY(mw_modes_in_words(run, tensor, mw_all_modes(tensor->n_modes), &names));
        return mw_fail(run, MW_BAD_DATA,
                       "--mask: the columns of %s do not name cells. Name them after the modes "
                       "(%s), with one more at most, of 1 to mask and 0 to keep",
                       mw_source_name(data), names);
    }
    MW_TRY(mw_new_mask(run, tensor, modes, mask));
    size_t *cells;
    MW_NEW(run, cells, table->n_rows);
    for (int n = 0; n < tensor->n_modes; n++)
        if (columns[n])
            MW_TRY(add_offsets(run, data, columns[n], &tensor->modes[n], mask->stride[n], cells));
    for (size_t row = 0; row < table->n_rows; row++) {
        bool is_marked = true;
        if (marks)
            MW_TRY(read_mark(run, data, marks, row, &is_marked));
        mask->is_masked[cells[row]] |= is_marked;
    }
    mw_release(run, cells);
    return MW_OK;
}

mw_status mw_read_mask(mw_run *run, const mw_data *data, const mw_tensor *tensor, mw_mask *mask)
{
    if (data->kind == MW_ARRAY)
        return read_array(run, data, tensor, mask);
    if (data->kind == MW_TABLE)
        return read_table(run, data, tensor, mask);
    return mw_fail(run, MW_BAD_DATA,
                   "--mask: %s is neither a table nor an array. Give one of those",
                   mw_source_name(data));
}
