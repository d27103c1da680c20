/* A square matrix of flows, from proximities or from a row for each move. */
#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/memory.h"
#include "core/proximities.h"
#include "core/result.h"
#include "core/roles.h"
#include "core/totals.h"
#include "methods/scaling/asymmetric/analysis.h"
#include "methods/scaling/correspondence/counts.h"

#include <math.h>
#include <string.h>

/* Nothing but two columns of words, perhaps after an id; or two --modes among others, which are
 * summed over. */
static mw_status lists_moves(mw_run *run, const mw_data *data, bool *does)
{
    const mw_common_options *common = run->common;
    mw_column_list columns = {0};
    bool has_id = false, holds_values = false;
    if (data->kind == MW_TABLE && data->table.n_rows > 0 && !common->modes && !common->value)
        MW_TRY(common->columns ? mw_find_columns(run, data, "columns", common->columns, &columns)
                               : mw_list_long_columns(run, data, &columns));
    if (columns.count == 3)
        MW_TRY(mw_holds_row_labels(run, data, columns.column[0], true, false, &has_id));
    *does = columns.count == 2 || has_id ||
            (data->kind == MW_TABLE && common->modes && data->table.n_columns != 3);
    for (size_t j = has_id; *does && j < columns.count; j++) {
        MW_TRY(mw_holds_values(run, data, columns.column[j], false, &holds_values));
        *does = !holds_values;
    }
    return MW_OK;
}

static mw_status count_moves(mw_run *run, const mw_data *data, mw_flows *flows)
{
    mw_counts counts;
    mw_dictionary objects = {0};
    int32_t *place[2];
    MW_TRY(mw_read_counts(run, data, &(mw_count_rules){0}, &counts));
    if (counts.form != MW_CROSSED_VARIABLES)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s must give the object left and the object joined. Name just those two "
                       "columns in --modes",
                       counts.source);
    for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++) {
        const mw_labels labels = counts.labels[side];
        MW_NEW(run, place[side], labels.count);
        for (size_t i = 0; i < labels.count; i++)
            MW_TRY(mw_dictionary_add(run, &objects, labels.text[i], strlen(labels.text[i]),
                                     &place[side][i]));
    }
    const mw_stored cells = counts.cells;
    const size_t n = objects.count;
    if (n == cells.n_rows + cells.n_columns)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s: the row labels differ from the column labels: no object is both left and "
            "joined. Give each the same name in both columns, or use `manyway ca`",
            counts.source);
    MW_TRY(mw_check_memory(run, sizeof(double) * (double)n * (double)n, "%s, with %zu objects,",
                           counts.source, n));
    *flows =
        (mw_flows){.objects = {"objects", mw_dictionary_labels(&objects)}, .has_diagonal = true};
    MW_TRY(mw_scratch_matrix(run, n, n, &flows->values));
    for (size_t i = 0; i < cells.n_rows; i++)
        for (size_t at = mw_row_start(cells, i); at < mw_row_start(cells, i + 1); at++)
            mw_row(flows->values,
                   (size_t)place[MW_ROWS][i])[place[MW_COLUMNS][mw_column_at(cells, i, at)]] =
                cells.values[at];
    return MW_OK;
}

static mw_status refuse_negative_flows(mw_run *run, const mw_data *data, const mw_flows *flows)
{
    const size_t n = flows->values.n_rows;
    const char *const *labels = flows->objects.labels.text;
    for (size_t cell = 0; cell < n * n; cell++)
        if (flows->values.values[cell] < 0)
            return mw_fail(
                run, MW_BAD_DATA,
                "%s: from \"%.100s\" to \"%.100s\", %g is a negative count. Correct it, or "
                "add a constant to all cells if they are ratings",
                mw_source_name(data), labels[cell / n], labels[cell % n],
                flows->values.values[cell]);
    return MW_OK;
}

/* An empty diagonal stays empty. */
static mw_status reverse_scale(mw_run *run, mw_matrix values)
{
    const size_t n_cells = values.n_rows * values.n_columns;
    double largest = 0;
    for (size_t cell = 0; cell < n_cells; cell++)
        largest = fmax(largest, values.values[cell]);
    for (size_t cell = 0; cell < n_cells; cell++)
        values.values[cell] = largest - values.values[cell];
    return mw_add_procedure(run, "Dissimilarities were subtracted from their largest, %g.",
                            largest);
}

static mw_status fill_diagonal(mw_run *run, mw_flows *flows)
{
    const size_t n = flows->values.n_rows;
    size_t n_empty = 0;
    for (size_t i = 0; i < n; i++) {
        double *own = mw_row(flows->values, i) + i;
        n_empty += isnan(*own) != 0;
        *own = isnan(*own) ? 0 : *own;
        flows->has_diagonal |= *own > 0;
    }
    if (n_empty == 0 || run->common->absent == MW_ABSENT_ZERO)
        return MW_OK;
    return mw_warn(
        run,
        "The diagonal, which counts those who stay, is empty for %zu of the %zu objects, "
        "and was taken as 0 there. It shapes the dimensions: give it if it is known.",
        n_empty, n);
}

static mw_status read_matrix(mw_run *run, const mw_data *data, mw_flows *flows)
{
    mw_proximities given;
    MW_TRY(mw_read_proximities(
        run, data, &(mw_proximity_rules){.takes_asymmetry = true, .needs_no_kind = true}, &given));
    if (given.frame)
        MW_TRY(mw_refuse_totals(run, given.frame));
    *flows =
        (mw_flows){given.objects, mw_matrix_view(given.values, given.n_objects, given.n_objects)};
    MW_TRY(refuse_negative_flows(run, data, flows));
    if (given.kind == MW_DISSIMILARITY)
        MW_TRY(reverse_scale(run, flows->values));
    return fill_diagonal(run, flows);
}

/* A row that nobody leaves from stays 0. */
static mw_status take_row_shares(mw_run *run, mw_matrix values)
{
    for (size_t i = 0; i < values.n_rows; i++) {
        double *row = mw_row(values, i), total = 0;
        for (size_t j = 0; j < values.n_columns; j++)
            total += row[j];
        for (size_t j = 0; total > 0 && j < values.n_columns; j++)
            row[j] /= total;
    }
    return mw_add_procedure(run, "Each row was divided by its total.");
}

mw_status mw_read_flows(mw_run *run, const mw_data *data, bool row_shares, mw_flows *flows)
{
    bool is_raw;
    MW_TRY(lists_moves(run, data, &is_raw));
    MW_TRY((is_raw ? count_moves : read_matrix)(run, data, flows));
    return row_shares ? take_row_shares(run, flows->values) : MW_OK;
}
