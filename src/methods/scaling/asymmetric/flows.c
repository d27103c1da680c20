/* A square matrix of flows, from proximities or from a row for each move. */
#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/matching.h"
#include "core/memory.h"
#include "core/proximities.h"
#include "core/result.h"
#include "core/roles.h"
#include "core/totals.h"
#include "methods/scaling/asymmetric/analysis.h"
#include "methods/scaling/correspondence/counts.h"

#include <math.h>
#include <string.h>

/* Nothing but two columns of words or of codes, perhaps after an id; or two --modes among others,
 * which are summed over. */
static mw_status lists_moves(mw_run *run, const mw_data *data, bool *does)
{
    const mw_common_options *common = run->common;
    mw_column_list columns = {0};
    bool has_id = false, holds_values[2];
    if (data->kind == MW_TABLE && data->table.n_rows > 0 && !common->modes && !common->value)
        MW_TRY(common->columns ? mw_find_columns(run, data, "columns", common->columns, &columns)
                               : mw_list_long_columns(run, data, &columns));
    if (columns.count == 3)
        MW_TRY(mw_holds_row_labels(run, data, columns.column[0], true, false, &has_id));
    *does = columns.count == 2 || has_id ||
            (data->kind == MW_TABLE && common->modes && data->table.n_columns != 3);
    if (!*does || columns.count == 0)
        return MW_OK;
    for (size_t side = 0; side < 2; side++)
        MW_TRY(
            mw_holds_values(run, data, columns.column[has_id + side], false, &holds_values[side]));
    /* Two columns of numbers in up to three rows are a matrix or a triangle. */
    *does = holds_values[0] == holds_values[1] &&
            (!holds_values[0] || (!has_id && data->table.n_rows > 3));
    return MW_OK;
}

/* An object may be spelled in another letter case where it is joined than where it is left. */
static mw_status place_objects(mw_run *run, const mw_counts *counts, mw_dictionary *objects,
                               int32_t *place[2])
{
    const mw_labels left = counts->labels[MW_ROWS];
    for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++) {
        MW_NEW(run, place[side], counts->labels[side].count);
        for (size_t i = 0; i < counts->labels[side].count; i++) {
            const char *name = counts->labels[side].text[i];
            if (side == MW_COLUMNS && mw_dictionary_find(objects, name, strlen(name)) < 0) {
                const int32_t twin = mw_find_label(left, name);
                name = twin != MW_MISSING_CODE ? left.text[twin] : name;
                MW_TRY(mw_poll(run));
            }
            MW_TRY(mw_dictionary_add(run, objects, name, strlen(name), &place[side][i]));
        }
    }
    return MW_OK;
}

/* Columns such as `to` and then `from` give the flows backwards, unless an option orders them. */
static mw_status heed_direction(mw_run *run, const mw_data *data, mw_flows *flows)
{
    const mw_labels origins = MW_LABELS_OF("from", "from_*", "from *", "*_from", "orig*", "source",
                                           "sender", "before", "prev*", "old", "old_*");
    const mw_labels destinations =
        MW_LABELS_OF("to", "to_*", "to *", "*_to", "dest*", "target", "receiver", "after", "curr*",
                     "next*", "new", "new_*");
    const char *destination = NULL;
    if (data->kind != MW_TABLE || run->common->modes || run->common->columns)
        return MW_OK;
    mw_column_list columns;
    MW_TRY(mw_list_long_columns(run, data, &columns));
    for (size_t j = 0; j < columns.count; j++) {
        const char *name = columns.column[j]->name;
        if (destination && mw_matches_any(name, origins)) {
            const mw_matrix given = flows->values;
            MW_TRY(mw_scratch_matrix(run, given.n_rows, given.n_rows, &flows->values));
            mw_transpose(given, flows->values);
            return mw_add_procedure(run, "Flows run from \"%.100s\" to \"%.100s\".", name,
                                    destination);
        }
        destination = mw_matches_any(name, destinations) ? name : NULL;
    }
    return MW_OK;
}

static mw_status count_moves(mw_run *run, const mw_data *data, mw_flows *flows)
{
    mw_counts counts;
    mw_dictionary objects = {0};
    int32_t *place[2];
    MW_TRY(mw_read_counts(run, data, &(mw_count_rules){.lists_cases = true}, &counts));
    if (counts.form != MW_CROSSED_VARIABLES)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s must give the object left and the object joined. Name just those two "
                       "columns in --modes",
                       counts.source);
    MW_TRY(place_objects(run, &counts, &objects, place));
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
    return heed_direction(run, data, flows);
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
    if (!given.frame)
        MW_TRY(heed_direction(run, data, flows));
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
