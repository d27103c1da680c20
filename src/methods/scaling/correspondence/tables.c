/* Counts that come as a table: wide, or sparse. */
#include "core/parallel.h"
#include "core/result.h"
#include "core/totals.h"
#include "methods/scaling/correspondence/forms.h"

#include <math.h>
#include <string.h>

enum { VALUES_IN_BLOCK = 100000 };

static bool is_whole(double count)
{
    return count >= 0x1p52 || count == (double)(int64_t)count;
}

mw_status mw_check_count_column(mw_run *run, const mw_data *data, const mw_column *column,
                                bool *are_whole)
{
    for (size_t i = 0; i < data->table.n_rows; i++) {
        const double count = mw_number_at(column, i);
        if (count < 0)
            return mw_fail_at_cell(run, data, column, i,
                                   "is a negative count. Correct it, or leave out its row or "
                                   "column (--where, --drop)");
        if (isnan(count) && run->common->absent != MW_ABSENT_ZERO)
            return mw_fail_at_cell(run, data, column, i,
                                   "is no count. Fill it in, or add --absent zero if it means 0. "
                                   "Numbers that stand for categories need --multiple");
        *are_whole &= isnan(count) || is_whole(count);
    }
    return MW_OK;
}

static bool is_count(double value)
{
    return value >= 0 && value < INFINITY;
}

/* Counts the values that are no counts, and those that are fractions. */
static mw_status count_faults(mw_run *run, void *values, size_t begin, size_t end, double *sums)
{
    (void)run;
    for (const double *value = (double *)values + begin; value < (double *)values + end; value++) {
        if (!is_count(*value))
            sums[0]++;
        else if (!is_whole(*value))
            sums[1]++;
    }
    return MW_OK;
}

static mw_status scan_values(mw_run *run, mw_counts *counts, bool *are_counts)
{
    double n_faults[2];
    MW_TRY(mw_parallel_sum(run, mw_count_stored(counts->cells), VALUES_IN_BLOCK, count_faults,
                           (void *)counts->cells.values, 2, n_faults));
    *are_counts = n_faults[0] == 0;
    counts->are_frequencies = n_faults[1] == 0;
    return MW_OK;
}

static mw_status fill_blanks(mw_run *run, const mw_frame *frame, mw_counts *counts)
{
    const size_t n_cells = mw_count_stored(counts->cells);
    for (size_t j = 0; j < frame->n_variables; j++)
        MW_TRY(mw_check_count_column(run, frame->data, &frame->variables[j],
                                     &counts->are_frequencies));
    double *filled;
    MW_NEW_UNSET(run, filled, n_cells);
    for (size_t cell = 0; cell < n_cells; cell++)
        filled[cell] = isnan(counts->cells.values[cell]) ? 0 : counts->cells.values[cell];
    counts->cells.values = filled;
    return mw_add_procedure(run, "Empty cells were counted as 0.");
}

static mw_status append_supplementary(mw_run *run, const char *list, mw_frame *frame,
                                      mw_counts *counts)
{
    mw_column_list extra;
    mw_column *columns;
    const char **names;
    MW_TRY(mw_find_columns(run, frame->data, "supplementary-columns", list, &extra));
    const size_t n_active = frame->n_variables, count = n_active + extra.count;
    MW_NEW(run, columns, count);
    MW_NEW(run, names, count);
    MW_NEW(run, counts->is_supplementary[MW_COLUMNS], count);
    memcpy(columns, frame->variables, n_active * sizeof *columns);
    memcpy(names, frame->variable_names.text, n_active * sizeof *names);
    for (size_t j = n_active; j < count; j++) {
        MW_TRY(mw_column_as_numbers(run, frame->data, extra.column[j - n_active], &columns[j]));
        names[j] = columns[j].name;
        counts->is_supplementary[MW_COLUMNS][j] = true;
    }
    frame->variables = columns;
    frame->n_variables = count;
    frame->variable_names = (mw_labels){count, names};
    return MW_OK;
}

/* A stacked table, such as of sex and age by answer, takes its labels from several columns. */
static mw_status label_stacked_rows(mw_run *run, const mw_frame *frame, mw_counts *counts)
{
    if (!frame->id || run->common->id || frame->annotations.count == 0)
        return MW_OK;
    mw_column_list keys = {1};
    bool are_distinct;
    MW_NEW(run, keys.column, 1 + frame->annotations.count);
    keys.column[0] = frame->id;
    MW_TRY(mw_identify_rows(run, frame->data, keys, &are_distinct));
    if (are_distinct)
        return MW_OK;
    for (size_t j = 0; j < frame->annotations.count; j++)
        keys.column[keys.count++] = frame->annotations.column[j];
    counts->annotations = keys;
    return mw_join_labels(run, frame->data, keys, &counts->labels[MW_ROWS]);
}

mw_status mw_read_wide_counts(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                              mw_counts *counts)
{
    const char *supplementary = rules->supplementary[MW_COLUMNS];
    mw_column_list keys;
    MW_TRY(mw_find_numeric_labels(run, data, &keys));
    const char *last_key = keys.count > 0 ? keys.column[keys.count - 1]->name : NULL;
    const mw_frame_rules frame_rules = {
        .keeps_missing = true,
        .own_roles = {{"supplementary-columns", supplementary}, {"labels", last_key}},
        .expected = rules->expected};
    mw_frame frame;
    MW_TRY(mw_read_frame(run, data, &frame_rules, &frame));
    if (!run->fitted)
        MW_TRY(mw_refuse_totals(run, &frame));
    MW_TRY(append_supplementary(run, supplementary, &frame, counts));
    counts->cells = (mw_stored){frame.n_rows, frame.n_variables};
    counts->labels[MW_ROWS] = frame.labels;
    counts->labels[MW_COLUMNS] = frame.variable_names;
    counts->annotations = frame.annotations;
    MW_TRY(last_key ? mw_join_labels(run, data, keys, &counts->labels[MW_ROWS])
                    : label_stacked_rows(run, &frame, counts));
    MW_TRY(mw_frame_matrix(run, &frame, &counts->cells.values));
    bool are_counts;
    MW_TRY(scan_values(run, counts, &are_counts));
    return are_counts ? MW_OK : fill_blanks(run, &frame, counts);
}

mw_status mw_read_sparse_counts(mw_run *run, const mw_data *data, mw_counts *counts)
{
    const mw_sparse *x = &data->sparse;
    const mw_common_options *common = run->common;
    if (common->id || common->columns || common->drop || common->modes || common->value)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is a sparse matrix, whose columns take no roles. Leave out --id, "
                       "--columns, --drop, --modes and --value",
                       counts->source);
    counts->cells = (mw_stored){x->n_rows, x->n_columns, x->values, x->row_start, x->column};
    counts->labels[MW_ROWS] = x->row_names;
    counts->labels[MW_COLUMNS] = x->column_names;
    if (x->row_names.count == 0)
        MW_TRY(mw_numbered_labels(run, "", x->n_rows, &counts->labels[MW_ROWS]));
    if (x->column_names.count == 0)
        MW_TRY(mw_numbered_labels(run, "", x->n_columns, &counts->labels[MW_COLUMNS]));
    bool are_counts;
    MW_TRY(scan_values(run, counts, &are_counts));
    if (are_counts)
        return MW_OK;
    size_t at = 0, row = 0;
    while (is_count(x->values[at]))
        at++;
    while (mw_row_start(counts->cells, row + 1) <= at)
        row++;
    return mw_fail(run, MW_BAD_DATA, "%s, row %.100s, column %.100s: the cell is %s. Correct it",
                   counts->source, counts->labels[MW_ROWS].text[row],
                   counts->labels[MW_COLUMNS].text[x->column[at]],
                   x->values[at] < 0 ? "a negative count" : "no finite number");
}
