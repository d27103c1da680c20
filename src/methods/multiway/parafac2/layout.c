#include "methods/multiway/parafac2/layout.h"

#include "core/column_lists.h"
#include "core/result.h"
#include "methods/multiway/components/components.h"

#include <math.h>

typedef enum form { CROSSED, NESTED_WIDE, NESTED_LONG } form;

/* A long table is nested if --modes leaves out its groupings or, without --modes, if its first
 * other column has no level in two groups. */
static mw_status judge_long_form(mw_run *run, const mw_data *data, mw_column_list groupings,
                                 form *found)
{
    mw_column_list named;
    *found = CROSSED;
    if (groupings.count == 0)
        return MW_OK;
    if (run->common->modes) {
        MW_TRY(mw_find_columns(run, data, "modes", run->common->modes, &named));
        *found = mw_lists_column(named, groupings.column[0]) ? CROSSED : NESTED_LONG;
        return MW_OK;
    }
    MW_TRY(mw_find_columns(run, data, "drop", run->common->drop, &named));
    for (size_t j = 0; j < data->table.n_columns; j++) {
        const mw_column *column = &data->table.columns[j];
        if (*column->name && !mw_lists_column(named, column) &&
            !mw_lists_column(groupings, column)) {
            bool is_nested;
            MW_TRY(mw_are_rows_nested(run, data, groupings, column, &is_nested));
            *found = is_nested ? NESTED_LONG : CROSSED;
            break;
        }
    }
    return MW_OK;
}

static mw_status judge_form(mw_run *run, const mw_data *data, mw_column_list groupings, form *found)
{
    *found = CROSSED;
    if (data->kind != MW_TABLE)
        return MW_OK;
    const mw_common_options *given = run->common;
    mw_common_options ungrouped = *given;
    ungrouped.group = NULL;
    bool is_long;
    run->common = &ungrouped;
    const mw_status status =
        mw_is_multiway(run, data, &(mw_tensor_rules){.min_modes = 2}, &is_long);
    run->common = given;
    MW_TRY(status);
    if (is_long)
        return judge_long_form(run, data, groupings, found);
    if (groupings.count == 0)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is a table of rows by variables. Name the column that holds each row's "
                       "group with --group, or use hidden-parafac2 if the groups are unknown.",
                       mw_source_name(data));
    *found = NESTED_WIDE;
    return MW_OK;
}

/* Groups may lack whole rows, so --absent is needed only for the gaps within a row. */
static mw_status read_crossed(mw_run *run, const mw_data *data,
                              mw_status (*read)(mw_run *, const mw_data *, mw_prepared *),
                              mw_prepared *array)
{
    const mw_common_options *given = run->common;
    mw_common_options common = *given;
    common.absent = given->absent == MW_ABSENT_UNSAID ? MW_ABSENT_MISSING : given->absent;
    run->common = &common;
    const mw_status status = read(run, data, array);
    run->common = given;
    return status;
}

static mw_status require_whole_rows(mw_run *run, const mw_data *data,
                                    const mw_grouped_array *grouped)
{
    const mw_tensor *tensor = &grouped->array.tensor;
    if (data->kind != MW_TABLE || run->common->absent != MW_ABSENT_UNSAID ||
        data->table.n_rows == tensor->n_cells)
        return MW_OK;
    const size_t row_size =
        mw_count_cells(tensor->extent, grouped->n_groupings + 1, tensor->n_modes);
    size_t n_needed = 0;
    for (size_t cell = 0; cell < tensor->n_cells; cell++)
        if (!isnan(tensor->values[cell])) {
            n_needed += row_size;
            cell += row_size - 1 - cell % row_size;
        }
    if (n_needed <= data->table.n_rows)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s lacks %zu cell%s within the rows that it has. Say what they stand for with "
                   "--absent zero or --absent missing.",
                   mw_source_name(data), n_needed - data->table.n_rows,
                   mw_plural(n_needed - data->table.n_rows));
}

/* Whether the modes `mode` and `mode` + 1 form symmetric matrices, whose diagonal is not negative
 * and not all zero. */
static bool has_covariances_at(const mw_tensor *tensor, int mode)
{
    const size_t size = tensor->extent[mode];
    const mw_around shape = mw_around_mode(tensor->n_modes, tensor->extent, mode + 1);
    if (shape.extent != size || size < 2)
        return false;
    bool has_variance = false;
    for (size_t row = 0; row < shape.before; row++)
        for (size_t j = 0, i = row % size; j <= i; j++)
            for (size_t a = 0; a < shape.after; a++) {
                const double below = tensor->values[(row * size + j) * shape.after + a];
                const double above = tensor->values[((row - i + j) * size + i) * shape.after + a];
                if (fabs(below - above) >
                        1e-6 * fabs(below) +
                            1e-12 * fabs(tensor->values[(row * size + i) * shape.after + a]) ||
                    isnan(below) != isnan(above) || (i == j && below < 0))
                    return false;
                has_variance |= i == j && below > 0;
            }
    return has_variance;
}

/* Without --group the first mode holds the groups, unless two others hold covariance matrices. */
static mw_status find_groupings(mw_run *run, const mw_tensor *tensor, unsigned *groupings)
{
    MW_TRY(mw_find_modes(run, tensor, "group", run->common->group, groupings));
    if (!*groupings) {
        *groupings = 1;
        for (int mode = 0; tensor->n_modes <= 2 + MW_MOST_GROUPINGS && mode + 1 < tensor->n_modes;
             mode++)
            if (has_covariances_at(tensor, mode))
                *groupings = mw_all_modes(tensor->n_modes) & ~(3U << mode);
    }
    if (__builtin_popcount(*groupings) > MW_MIN(MW_MOST_GROUPINGS, tensor->n_modes - 2))
        return mw_fail(run, MW_BAD_USAGE,
                       "--group names too many modes: one or two, leaving one for the rows and one "
                       "for the variables.");
    return MW_OK;
}

static mw_status move_to_front(mw_run *run, unsigned modes, mw_prepared *array)
{
    if (modes == mw_all_modes(__builtin_popcount(modes)))
        return MW_OK;
    const mw_tensor old = array->tensor;
    mw_level_offsets offsets = {0};
    for (int turn = 0; turn < 2 * old.n_modes; turn++) {
        const int from = turn % old.n_modes;
        if (mw_has_mode(modes, from) != (turn < old.n_modes))
            continue;
        array->tensor.modes[offsets.n_modes] = old.modes[from];
        array->tensor.extent[offsets.n_modes] = old.extent[from];
        MW_TRY(mw_add_level_offsets(run, &offsets, old.extent[from], NULL,
                                    mw_count_cells(old.extent, from + 1, old.n_modes)));
    }
    double *values;
    MW_NEW_UNSET(run, values, old.n_cells);
    mw_gather_cells(&offsets, old.values, values);
    if (array->own_values)
        mw_release(run, array->own_values);
    array->tensor.values = array->own_values = values;
    return MW_OK;
}

static mw_status read_as_given(mw_run *run, const mw_data *data,
                               const mw_preparation_options *options, mw_grouped_array *grouped)
{
    mw_column_list columns = {0};
    form found;
    if (data->kind == MW_TABLE)
        MW_TRY(mw_find_columns(run, data, "group", run->common->group, &columns));
    if (columns.count > MW_MOST_GROUPINGS)
        return mw_fail(run, MW_BAD_USAGE,
                       "--group names %zu columns, but the model takes one grouping or two.",
                       columns.count);
    MW_TRY(judge_form(run, data, columns, &found));
    if (found != CROSSED)
        return mw_read_nested_rows(run, data, columns, found == NESTED_WIDE, options, grouped);
    unsigned groupings;
    *grouped = (mw_grouped_array){0};
    MW_TRY(read_crossed(run, data, mw_read_unprepared, &grouped->array));
    MW_TRY(find_groupings(run, &grouped->array.tensor, &groupings));
    MW_TRY(move_to_front(run, groupings, &grouped->array));
    grouped->n_groupings = __builtin_popcount(groupings);
    return require_whole_rows(run, data, grouped);
}

static bool holds_covariances(const mw_grouped_array *grouped)
{
    const int mode = grouped->n_groupings;
    const size_t *first_row = grouped->array.first_row;
    mw_tensor tensor = grouped->array.tensor;
    if (tensor.n_modes != mode + 2)
        return false;
    if (!first_row)
        return has_covariances_at(&tensor, mode);
    /* Combinations of groups may be absent, but the others must be square. */
    const size_t size = tensor.extent[mode];
    for (size_t s = 0; s < mw_count_cells(tensor.extent, 0, mode); s++)
        if (first_row[s] % size != 0)
            return false;
    tensor = mw_as_one_slice(&grouped->array);
    if (tensor.extent[mode] % size != 0)
        return false;
    tensor.extent[0] = tensor.extent[mode] / size;
    tensor.extent[mode] = size;
    return has_covariances_at(&tensor, mode);
}

/* The modes before the variables whose levels the preparation depends on, so that new groups must
 * have the same ones. */
static mw_status find_tied_modes(mw_run *run, const mw_preparation_options *options,
                                 const mw_grouped_array *grouped, unsigned *tied)
{
    unsigned centred;
    MW_TRY(mw_find_modes(run, &grouped->array.tensor, "center", options->center, &centred));
    MW_TRY(mw_find_modes(run, &grouped->array.tensor, "scale", options->scale, tied));
    const bool lines_up_rows =
        (centred & mw_all_modes(grouped->n_groupings)) || options->scatter.count > 0;
    if (grouped->is_nested && (lines_up_rows || mw_has_mode(*tied, grouped->n_groupings)))
        return mw_fail(run, MW_BAD_USAGE,
                       "the groups have different rows, so they cannot be centred across groups, "
                       "scaled by row or cleared of scatter. Use --center %s to centre each group, "
                       "and --scale %s to scale the variables.",
                       grouped->array.tensor.modes[grouped->n_groupings].name,
                       grouped->array.tensor.modes[grouped->n_groupings + 1].name);
    if (lines_up_rows || options->mask || grouped->holds_covariances)
        *tied = mw_all_modes(MW_MAX_MODES);
    return MW_OK;
}

mw_status mw_read_groups(mw_run *run, const mw_data *data, const mw_preparation_options *options,
                         mw_grouped_array *grouped)
{
    MW_TRY(read_as_given(run, data, options, grouped));
    mw_preparation_options rest = *options;
    if (grouped->is_nested) {
        rest.exclude = NULL;
        rest.mask = NULL;
    }
    unsigned tied;
    const size_t n_rows = grouped->array.tensor.extent[grouped->n_groupings];
    grouped->holds_covariances = holds_covariances(grouped);
    MW_TRY(find_tied_modes(run, &rest, grouped, &tied));
    MW_TRY(mw_prepare(run, &rest, &grouped->array));
    if (grouped->holds_covariances && !holds_covariances(grouped))
        return mw_fail(
            run, MW_BAD_USAGE,
            "%s holds covariance matrices, which the preparation left unsymmetric. Treat "
            "both of their modes alike.",
            mw_source_name(data));
    if (grouped->array.tensor.extent[grouped->n_groupings] < n_rows)
        tied |= 1U << grouped->n_groupings;
    MW_TRY(mw_save_modes(run, "own-modes", mw_all_modes(grouped->n_groupings + 1) & ~tied));
    const int32_t layout[] = {grouped->n_groupings, grouped->is_nested, grouped->holds_covariances};
    return mw_add_part(run, &(mw_part){"layout", MW_INT32S, 1, {MW_COUNT(layout)}, layout});
}

static mw_status read_new_nested_rows(mw_run *run, const mw_data *data, int n_groupings,
                                      mw_grouped_array *grouped)
{
    const mw_column *columns[MW_MOST_GROUPINGS];
    const mw_column_list groupings = {(size_t)n_groupings, columns};
    mw_labels names;
    form found;
    MW_TRY(mw_get_labels_part(run, "modes", &names));
    if (names.count < groupings.count)
        return mw_fail_damaged_model(run, "modes");
    for (size_t g = 0; g < groupings.count; g++)
        MW_TRY(mw_find_column(run, data, "group", names.text[g], &columns[g]));
    MW_TRY(judge_form(run, data, groupings, &found));
    return mw_read_nested_rows(run, data, groupings, found == NESTED_WIDE, NULL, grouped);
}

mw_status mw_read_new_groups(mw_run *run, const mw_data *data, mw_grouped_array *grouped)
{
    mw_part part = {.name = "layout", .type = MW_INT32S, .n_modes = 1, .extent = {3}};

    MW_TRY(mw_get_part(run, &part));

    const int32_t *layout = part.values;
    if (layout[0] < 1 || layout[0] > MW_MOST_GROUPINGS)
        return mw_fail_damaged_model(run, part.name);
    *grouped = (mw_grouped_array){.n_groupings = layout[0]};
    if (layout[1] && data->kind == MW_TABLE) {
        MW_TRY(read_new_nested_rows(run, data, layout[0], grouped));
        const mw_prepared given = grouped->array;
        MW_TRY(mw_prepare_new_tensor(run, data, &given, &grouped->array));
    } else {
        MW_TRY(read_crossed(run, data, mw_prepare_new_samples, &grouped->array));
    }
    if (grouped->array.tensor.n_modes < grouped->n_groupings + 2)
        return mw_fail_damaged_model(run, part.name);
    grouped->holds_covariances = layout[2];
    if (grouped->holds_covariances && !holds_covariances(grouped))
        return mw_fail(run, MW_BAD_DATA,
                       "the model was fitted to covariance matrices, but those of %s are not "
                       "symmetric. Give the new groups in the same form.",
                       mw_source_name(data));
    return MW_OK;
}
