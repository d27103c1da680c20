/* A sparse matrix's rows as features: one for each column that is ever used, divided by the
 * column's largest size. The groups are found from the pattern of the cells. */
#include "core/result.h"
#include "methods/prediction/fm/coding.h"

#include <math.h>
#include <stdio.h>

static mw_status check_cells(mw_run *run, const mw_data *data)
{
    const mw_sparse *matrix = &data->sparse;
    if (matrix->n_rows == 0)
        return mw_fail(run, MW_BAD_DATA, "%s has no rows, so there is nothing to analyse",
                       mw_source_name(data));
    for (size_t i = 0; i < matrix->n_rows; i++)
        for (int64_t cell = matrix->row_start[i]; cell < matrix->row_start[i + 1]; cell++) {
            const int32_t column = matrix->column[cell];
            const bool is_inside = column >= 0 && (size_t)column < matrix->n_columns;
            if (!is_inside || isinf(matrix->values[cell]))
                return mw_fail(run, MW_BAD_DATA, "%s, row %zu, column %d: the cell %s. Correct it",
                               mw_source_name(data), i + 1, column,
                               is_inside ? "is infinite" : "lies outside the matrix");
        }
    return MW_OK;
}

/* Zero and NaN both mean that the feature is absent. */
static bool is_present(const mw_sparse *matrix, int64_t cell)
{
    return fabs(matrix->values[cell]) > 0;
}

/* The last known column at or before `column`, or else the first. */
static int32_t nearest_feature(const mw_fm_coding *coding, size_t n_known, int32_t column)
{
    if ((size_t)column < n_known && coding->origins[column] == column)
        return column;
    size_t low = 0;
    for (size_t count = n_known; count > 1; count -= count / 2)
        low += coding->origins[low + count / 2] <= column ? count / 2 : 0;
    return (int32_t)low;
}

/* Cells given twice are added, as SciPy does. */
static mw_status encode(mw_run *run, const mw_data *data, const mw_fm_coding *coding,
                        mw_fm_design *rows)
{
    const mw_sparse *matrix = &data->sparse;
    const size_t n_known = mw_fm_count_known(coding);
    *rows = (mw_fm_design){.n_rows = matrix->n_rows};
    size_t *after_last; /* where each feature was last written, plus one */
    MW_NEW(run, after_last, n_known);
    MW_NEW(run, rows->start, matrix->n_rows + 1);
    MW_NEW_UNSET(run, rows->features, (size_t)matrix->row_start[matrix->n_rows]);
    MW_NEW_UNSET(run, rows->values, (size_t)matrix->row_start[matrix->n_rows]);
    for (size_t i = 0, at = 0; i < matrix->n_rows; rows->start[++i] = at)
        for (int64_t cell = matrix->row_start[i]; cell < matrix->row_start[i + 1]; cell++) {
            if (!is_present(matrix, cell))
                continue;
            const int32_t j = nearest_feature(coding, n_known, matrix->column[cell]);
            const double value = matrix->values[cell] / coding->scales[j];
            if (coding->origins[j] != matrix->column[cell]) {
                rows->features[at] =
                    mw_fm_unseen_feature(coding, (size_t)coding->features.group[j]);
                rows->values[at++] = (float)fmin(fabs(value), 1);
            } else if (!(fabs(value) < MW_FM_FARTHEST)) {
                return mw_fail(run, MW_BAD_DATA, "%s, row %zu, column %d: %g " MW_FM_TOO_FAR,
                               mw_source_name(data), i + 1, matrix->column[cell],
                               matrix->values[cell]);
            } else if (after_last[j] > rows->start[i]) {
                rows->values[after_last[j] - 1] += (float)value;
            } else {
                rows->features[at] = j;
                rows->values[at++] = (float)value;
                after_last[j] = at;
            }
        }
    mw_release(run, after_last);
    return mw_poll(run);
}

static mw_status find_used_columns(mw_run *run, const mw_data *data, mw_fm_coding *coding,
                                   size_t *n_known)
{
    const mw_sparse *matrix = &data->sparse;
    bool *is_used;
    MW_NEW(run, is_used, matrix->n_columns);
    *n_known = 0;
    for (int64_t cell = 0; cell < matrix->row_start[matrix->n_rows]; cell++)
        if (is_present(matrix, cell) && !is_used[matrix->column[cell]]) {
            is_used[matrix->column[cell]] = true;
            ++*n_known;
        }
    if (*n_known == 0)
        return mw_fail(run, MW_BAD_DATA, "%s has no feature: all its cells are zero",
                       mw_source_name(data));
    MW_NEW(run, coding->origins, *n_known);
    for (size_t column = 0, j = 0; column < matrix->n_columns; column++)
        if (is_used[column])
            coding->origins[j++] = (int32_t)column;
    mw_release(run, is_used);
    return MW_OK;
}

typedef struct column_use {
    double largest;
    size_t n_rows;
    int32_t after_companion; /* the latest feature just before it in any row, plus one */
} column_use;

static mw_status survey_columns(mw_run *run, const mw_sparse *matrix, const mw_fm_coding *coding,
                                size_t n_known, column_use **uses)
{
    MW_NEW(run, *uses, n_known);
    for (size_t i = 0; i < matrix->n_rows; i++) {
        int32_t previous = -1;
        for (int64_t cell = matrix->row_start[i]; cell < matrix->row_start[i + 1]; cell++) {
            if (!is_present(matrix, cell))
                continue;
            const int32_t j = nearest_feature(coding, n_known, matrix->column[cell]);
            column_use *use = &(*uses)[j], *later = &(*uses)[MW_MAX(j, previous)];
            use->largest = fmax(use->largest, fabs(matrix->values[cell]));
            use->n_rows++;
            later->after_companion = MW_MAX(later->after_companion, MW_MIN(j, previous) + 1);
            previous = j;
        }
    }
    return MW_OK;
}

/* A run of columns that never share a row, and between them cover nearly every row, is a coded
 * category and makes a group. So does each stretch of columns between such runs. */
static mw_status find_groups(mw_run *run, const column_use *uses, size_t n_known, size_t n_rows,
                             mw_fm_coding *coding)
{
    MW_NEW(run, coding->first, n_known + 1);
    MW_NEW(run, coding->kinds, n_known);
    size_t count = 0;
    bool in_stretch = false;
    for (size_t begin = 0, end = 0; begin < n_known; begin = end) {
        size_t n_covered = 0;
        do
            n_covered += uses[end++].n_rows;
        while (end < n_known && (size_t)uses[end].after_companion <= begin);
        const bool covers = mw_fm_is_nearly_all(n_covered, n_rows);
        if (covers || !in_stretch)
            coding->kinds[count++] = !covers           ? MW_FM_SET
                                     : end - begin > 1 ? MW_FM_CATEGORY
                                                       : MW_FM_QUANTITY;
        coding->first[count] = (int32_t)end;
        in_stretch = !covers;
    }
    coding->groups.count = count;
    return MW_OK;
}

/* Columns without names go by their numbers, from 0 as in libFM's files. */
static mw_status name_features(mw_run *run, const mw_sparse *matrix, mw_fm_coding *coding)
{
    char(*numbers)[sizeof "2147483647"];
    const char **groups;
    MW_NEW(run, numbers, mw_fm_count_known(coding));
    MW_NEW(run, groups, coding->groups.count);
    for (size_t j = 0; j < mw_fm_count_known(coding); j++) {
        snprintf(numbers[j], sizeof *numbers, "%d", coding->origins[j]);
        coding->names[j] =
            matrix->column_names.count ? matrix->column_names.text[coding->origins[j]] : numbers[j];
    }
    for (size_t g = 0; g < coding->groups.count; g++) {
        const mw_labels names = mw_fm_levels_of(coding, g);
        groups[g] = names.text[0];
        if (names.count > 1)
            MW_TRY(
                mw_format(run, &groups[g], "%s to %s", names.text[0], names.text[names.count - 1]));
    }
    coding->groups.text = groups;
    return mw_record_role(run, "groups of features", coding->groups);
}

static mw_status target_as_table(mw_run *run, const mw_data *data, mw_fm_input *input)
{
    mw_column *column;
    mw_data *table;
    MW_NEW(run, column, 1);
    MW_NEW(run, table, 1);
    *column = (mw_column){.name = "target", .numbers = data->sparse.target, .stride = 1};
    *table = (mw_data){.kind = MW_TABLE,
                       .source = data->source,
                       .table = {.n_rows = data->sparse.n_rows, .n_columns = 1, .columns = column}};
    input->table = table;
    input->target = data->sparse.target ? column : NULL;
    return MW_OK;
}

mw_status mw_fm_code_sparse(mw_run *run, const mw_data *data, mw_fm_coding *coding,
                            mw_fm_input *input)
{
    const mw_sparse *matrix = &data->sparse;
    size_t n_known;
    column_use *uses;
    *coding = (mw_fm_coding){.n_sparse_columns = matrix->n_columns};
    *input = (mw_fm_input){0};
    MW_TRY(check_cells(run, data));
    MW_TRY(find_used_columns(run, data, coding, &n_known));
    MW_TRY(survey_columns(run, matrix, coding, n_known, &uses));
    MW_TRY(find_groups(run, uses, n_known, matrix->n_rows, coding));
    MW_TRY(mw_fm_begin_coding(run, coding));
    MW_TRY(name_features(run, matrix, coding));
    for (size_t j = 0; j < n_known; j++)
        coding->scales[j] = uses[j].largest;
    MW_TRY(encode(run, data, coding, &input->rows));
    mw_fm_compact(run, &input->rows);
    return target_as_table(run, data, input);
}

/* A dense matrix of the same width serves too. */
static mw_status encode_dense(mw_run *run, const mw_data *data, const mw_fm_coding *coding,
                              mw_fm_input *input)
{
    mw_frame frame;
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.no_automatic_id = true}, &frame));
    const size_t width = frame.n_variables;
    if (width != coding->n_sparse_columns)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s has %zu numeric column%s, but the model was fitted to a sparse matrix of "
            "%zu. Give the new rows in that form",
            mw_source_name(data), width, mw_plural(width), coding->n_sparse_columns);
    int64_t *row_start;
    int32_t *column;
    MW_NEW(run, row_start, frame.n_rows + 1);
    MW_NEW(run, column, mw_times(frame.n_rows, width));
    for (size_t i = 0; i < frame.n_rows; i++) {
        row_start[i + 1] = (int64_t)((i + 1) * width);
        for (size_t j = 0; j < width; j++)
            column[i * width + j] = (int32_t)j;
    }
    mw_sparse matrix = {frame.n_rows, width, .row_start = row_start, .column = column};
    MW_TRY(mw_frame_matrix(run, &frame, &matrix.values));
    *input = (mw_fm_input){.labels = frame.labels, .table = frame.data, .target = frame.target};
    const mw_data sparse = {.kind = MW_SPARSE, .source = data->source, .sparse = matrix};
    return encode(run, &sparse, coding, &input->rows);
}

mw_status mw_fm_encode_sparse(mw_run *run, const mw_data *data, const mw_fm_coding *coding,
                              mw_fm_input *input)
{
    if (data->kind != MW_SPARSE)
        return encode_dense(run, data, coding, input);
    *input = (mw_fm_input){.labels = data->sparse.row_names};
    MW_TRY(check_cells(run, data));
    if (input->labels.count == 0)
        MW_TRY(mw_numbered_labels(run, "", data->sparse.n_rows, &input->labels));
    MW_TRY(encode(run, data, coding, &input->rows));
    return target_as_table(run, data, input);
}
