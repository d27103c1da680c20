/* Rows that each belong to one group, from a table to an array of uneven slices. */
#include "core/keys.h"
#include "core/parallel.h"
#include "core/result.h"
#include "methods/multiway/components/components.h"
#include "methods/multiway/components/mask.h"
#include "methods/multiway/components/steps.h"
#include "methods/multiway/parafac2/layout.h"

#include <math.h>

/* Two groupings with more combinations than this, and far more than rows, are a mistake. */
static const double MOST_COMBINATIONS = 1e7;

enum { CELLS_PER_BLOCK = 1 << 18 };

typedef struct stack {
    const mw_data *data;
    mw_tensor tensor;      /* rows by variables */
    const mw_column *wide; /* a wide table's variables, which stand in for the tensor's values */
    int n_groupings;
    mw_mode groups[MW_MOST_GROUPINGS];
    const int32_t *group_of[MW_MOST_GROUPINGS]; /* each row */
    bool *dropped[MW_MAX_MODES];                /* by the modes of the grouped array */
    mw_mask mask;
} stack;

static mw_status read_grouping(mw_run *run, const mw_data *data, const mw_column *column,
                               mw_factor *factor)
{
    return mw_read_full_factor(run, data, column,
                               "puts its row in no group. Fill it in, or remove the row.", factor);
}

/* The group of each level of `rows`. `clash` is the first table row at odds with an earlier one. */
static mw_status find_groups_of_rows(mw_run *run, const mw_factor *groups, const mw_factor *rows,
                                     size_t n_rows, int32_t **group_of, size_t *clash)
{
    MW_NEW_UNSET(run, *group_of, rows->levels.count);
    for (size_t level = 0; level < rows->levels.count; level++)
        (*group_of)[level] = MW_MISSING_CODE;
    for (*clash = 0; *clash < n_rows && rows->codes[*clash] != MW_MISSING_CODE; ++*clash) {
        int32_t *group = *group_of + rows->codes[*clash];
        if (*group != MW_MISSING_CODE && *group != groups->codes[*clash])
            break;
        *group = groups->codes[*clash];
    }
    return MW_OK;
}

mw_status mw_are_rows_nested(mw_run *run, const mw_data *data, mw_column_list groupings,
                             const mw_column *rows, bool *is_nested)
{
    const size_t mark = mw_mark(run);
    size_t clash = data->table.n_rows;
    mw_factor row_factor, groups;
    MW_TRY(mw_column_as_factor(run, data, rows, &row_factor));
    for (size_t g = 0; g < groupings.count && clash == data->table.n_rows; g++) {
        int32_t *group_of;
        MW_TRY(read_grouping(run, data, groupings.column[g], &groups));
        MW_TRY(
            find_groups_of_rows(run, &groups, &row_factor, data->table.n_rows, &group_of, &clash));
    }
    *is_nested = clash == data->table.n_rows;
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status read_wide(mw_run *run, mw_column_list groupings, const char *list, stack *s)
{
    mw_frame frame;
    mw_labels expected;
    mw_frame_rules rules = {.binary_words = true, .own_roles = {{"group", list}}};
    if (run->fitted) {
        MW_TRY(mw_get_labels_part(run, mw_name_for_mode("levels", s->n_groupings + 1).text,
                                  &expected));
        rules.expected = &expected;
    }
    MW_TRY(mw_read_frame(run, s->data, &rules, &frame));
    s->tensor = (mw_tensor){
        .n_modes = 2,
        .extent = {frame.n_rows, frame.n_variables},
        .n_cells = frame.n_rows * frame.n_variables,
        .modes = {{"row", frame.labels, NULL}, {"variable", frame.variable_names, NULL}}};
    for (int g = 0; g < s->n_groupings; g++) {
        mw_factor factor;
        MW_TRY(read_grouping(run, s->data, groupings.column[g], &factor));
        s->groups[g] = (mw_mode){groupings.column[g]->name, factor.levels, NULL};
        s->group_of[g] = factor.codes;
    }
    s->wide = frame.variables;
    return MW_OK;
}

static mw_status read_long(mw_run *run, mw_column_list groupings, stack *s)
{
    const mw_tensor_rules rules = {
        .min_modes = 2, .max_modes = MW_MAX_MODES - s->n_groupings, .is_long = true};
    const mw_column *column;
    mw_factor rows, groups;
    MW_TRY(mw_read_tensor(run, s->data, &rules, &s->tensor));
    MW_TRY(mw_find_column(run, s->data, "modes", s->tensor.modes[0].name, &column));
    MW_TRY(mw_column_as_factor(run, s->data, column, &rows));
    for (int g = 0; g < s->n_groupings; g++) {
        int32_t *as_written, *group_of;
        size_t clash;
        MW_TRY(read_grouping(run, s->data, groupings.column[g], &groups));
        MW_TRY(
            find_groups_of_rows(run, &groups, &rows, s->data->table.n_rows, &as_written, &clash));
        if (clash < s->data->table.n_rows)
            return mw_fail_at_cell(run, s->data, groupings.column[g], clash,
                                   "is not the group that this %s had before. Correct it, or add "
                                   "the grouping to --modes.",
                                   column->name);
        MW_NEW_UNSET(run, group_of, rows.levels.count);
        for (size_t i = 0; i < rows.levels.count; i++)
            group_of[mw_level_written_at(&s->tensor.modes[0], i)] = as_written[i];
        s->groups[g] = (mw_mode){groupings.column[g]->name, groups.levels, NULL};
        s->group_of[g] = group_of;
        MW_TRY(mw_record_role(run, "group", MW_LABELS_OF(groupings.column[g]->name)));
    }
    return MW_OK;
}

/* --exclude and --mask name rows by their labels, which the grouped array no longer has. */
static mw_status find_omissions(mw_run *run, const mw_preparation_options *options, stack *s)
{
    mw_tensor modes = {.n_modes = s->n_groupings + s->tensor.n_modes};
    for (int n = 0; n < modes.n_modes; n++) {
        modes.modes[n] = n < s->n_groupings ? s->groups[n] : s->tensor.modes[n - s->n_groupings];
        modes.extent[n] = modes.modes[n].labels.count;
    }
    MW_TRY(mw_find_exclusions(run, &modes, options ? options->exclude : NULL, s->dropped));
    if (!options || !options->mask)
        return MW_OK;
    MW_TRY(mw_add_procedure(run, "The cells of a mask were made missing."));
    return mw_read_mask(run, options->mask, &s->tensor, &s->mask);
}

/* The levels that are kept, in the order of the results. */
static mw_status keep_levels(mw_run *run, const mw_mode *mode, const bool *dropped, mw_mode *kept,
                             int32_t **levels)
{
    const char **labels;
    MW_NEW(run, labels, mode->labels.count);
    MW_NEW(run, *levels, mode->labels.count);
    *kept = (mw_mode){mode->name, {0, labels}, NULL};
    for (size_t i = 0; i < mode->labels.count; i++) {
        const size_t level = mw_level_written_at(mode, i);
        if (!dropped[level]) {
            labels[kept->labels.count] = mode->labels.text[level];
            (*levels)[kept->labels.count++] = (int32_t)level;
        }
    }
    return MW_OK;
}

/* Where each kept column lies in a row of the stack, and of the mask. */
typedef struct kept_columns {
    size_t count;
    size_t *in_stack, *in_mask;
} kept_columns;

static mw_status keep_columns(mw_run *run, const stack *s, mw_tensor *sliced, kept_columns *kept)
{
    mw_level_offsets in_stack = {0}, in_mask = {0};
    for (int m = 1; m < s->tensor.n_modes; m++) {
        const int n = s->n_groupings + m;
        int32_t *levels;
        MW_TRY(keep_levels(run, &s->tensor.modes[m], s->dropped[n], &sliced->modes[n], &levels));
        sliced->extent[n] = sliced->modes[n].labels.count;
        MW_TRY(mw_add_level_offsets(run, &in_stack, sliced->extent[n], levels,
                                    mw_count_cells(s->tensor.extent, m + 1, s->tensor.n_modes)));
        MW_TRY(mw_add_level_offsets(run, &in_mask, sliced->extent[n], levels, s->mask.stride[m]));
    }
    kept->count = mw_count_cells(in_stack.extent, 0, in_stack.n_modes);
    MW_NEW(run, kept->in_stack, kept->count);
    MW_NEW(run, kept->in_mask, kept->count);
    size_t index[MW_MAX_MODES] = {0};
    for (size_t j = 0; j < kept->count;
         j++, mw_next_cell(in_stack.n_modes, in_stack.extent, index)) {
        kept->in_stack[j] = mw_cell_offset(&in_stack, in_stack.n_modes, index);
        kept->in_mask[j] = mw_cell_offset(&in_mask, in_mask.n_modes, index);
    }
    return MW_OK;
}

static inline double cell_of(const stack *s, const kept_columns *kept, size_t row, size_t column,
                             size_t row_size)
{
    if (s->mask.modes && s->mask.is_masked[row * s->mask.stride[0] + kept->in_mask[column]])
        return NAN;
    if (s->wide)
        return mw_number_at(&s->wide[kept->in_stack[column]], row);
    return s->tensor.values[row * row_size + kept->in_stack[column]];
}

/* Also drops the rows of dropped groups and empty rows, and then the groups that have no row left.
 */
static mw_status drop_rows(mw_run *run, const stack *s, const kept_columns *kept)
{
    const size_t n_rows = s->tensor.extent[0], row_size = s->tensor.n_cells / n_rows;
    bool *dropped = s->dropped[s->n_groupings];
    size_t n_empty = 0, n_kept = 0;
    for (size_t i = 0; i < n_rows; i++) {
        for (int g = 0; g < s->n_groupings; g++)
            dropped[i] |= s->dropped[g][s->group_of[g][i]];
        size_t j = 0;
        while (j < kept->count && isnan(cell_of(s, kept, i, j, row_size)))
            j++;
        n_empty += !dropped[i] && j == kept->count;
        dropped[i] |= j == kept->count;
        n_kept += !dropped[i];
    }
    for (int g = 0; g < s->n_groupings; g++) {
        for (size_t level = 0; level < s->groups[g].labels.count; level++)
            s->dropped[g][level] = true;
        for (size_t i = 0; i < n_rows; i++)
            s->dropped[g][s->group_of[g][i]] &= dropped[i];
    }
    if (n_kept == 0)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s has no row with a value left. Check the file, and any --exclude or --mask.",
            mw_source_name(s->data));
    if (n_empty == 0)
        return MW_OK;
    return mw_warn(run, "%zu row%s had no value at all, and %s left out.", n_empty,
                   mw_plural(n_empty), n_empty == 1 ? "was" : "were");
}

/* Sets the grouped array's groupings, and the slice of each of the `count` rows. */
static mw_status find_slices(mw_run *run, const stack *s, const int32_t *rows, size_t count,
                             mw_tensor *sliced, size_t *slice_of)
{
    for (int g = 0; g < s->n_groupings; g++) {
        int32_t *levels, *renumbered;
        MW_TRY(keep_levels(run, &s->groups[g], s->dropped[g], &sliced->modes[g], &levels));
        sliced->extent[g] = sliced->modes[g].labels.count;
        MW_NEW(run, renumbered, s->groups[g].labels.count);
        for (size_t level = 0; level < sliced->extent[g]; level++)
            renumbered[levels[level]] = (int32_t)level;
        for (size_t i = 0; i < count; i++)
            slice_of[i] =
                slice_of[i] * sliced->extent[g] + (size_t)renumbered[s->group_of[g][rows[i]]];
    }
    return MW_OK;
}

/* Turns the rows' slices in `row_place` into their places, and sets the mode of the rows. */
static mw_status place_rows(mw_run *run, const stack *s, size_t n_columns,
                            mw_grouped_array *grouped)
{
    mw_tensor *sliced = &grouped->array.tensor;
    const size_t n_slices = mw_count_cells(sliced->extent, 0, s->n_groupings);
    const size_t n_rows = grouped->row_labels.count;
    if ((double)n_slices > fmax(MOST_COMBINATIONS, 4 * (double)n_rows))
        return mw_fail(
            run, MW_BAD_DATA,
            "the groupings of %s make %zu combinations, for only %zu rows. Check --group.",
            mw_source_name(s->data), n_slices, n_rows);
    size_t *first_row, largest = 0;
    MW_NEW(run, first_row, n_slices + 1);
    for (size_t i = 0; i < n_rows; i++)
        first_row[grouped->row_place[i]]++;
    for (size_t slice = 0; slice < n_slices; slice++) {
        largest = MW_MAX(largest, first_row[slice]);
        first_row[slice] += slice > 0 ? first_row[slice - 1] : 0;
    }
    first_row[n_slices] = n_rows;
    for (size_t i = n_rows; i-- > 0;)
        grouped->row_place[i] = --first_row[grouped->row_place[i]];
    grouped->array.first_row = first_row;
    grouped->array.rows_mode = s->n_groupings;
    sliced->extent[s->n_groupings] = largest;
    sliced->n_cells = n_rows * n_columns;
    return mw_numbered_labels(run, "", largest, &sliced->modes[s->n_groupings].labels);
}

typedef struct filling {
    const stack *stack;
    const kept_columns *kept;
    int32_t *row_at; /* each place of the grouped array */
    double *values;
} filling;

static mw_status fill_places(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const filling *job = argument;
    const size_t row_size = job->stack->tensor.n_cells / job->stack->tensor.extent[0];
    for (size_t place = begin; place < end; place++)
        for (size_t j = 0; j < job->kept->count; j++)
            job->values[place * job->kept->count + j] =
                cell_of(job->stack, job->kept, (size_t)job->row_at[place], j, row_size);
    return MW_OK;
}

static mw_status slice_rows(mw_run *run, const stack *s, mw_grouped_array *grouped)
{
    mw_tensor *sliced = &grouped->array.tensor;
    kept_columns kept = {0};
    int32_t *rows;
    sliced->n_modes = s->n_groupings + s->tensor.n_modes;
    MW_TRY(keep_columns(run, s, sliced, &kept));
    MW_TRY(drop_rows(run, s, &kept));
    MW_TRY(keep_levels(run, &s->tensor.modes[0], s->dropped[s->n_groupings],
                       &sliced->modes[s->n_groupings], &rows));
    grouped->row_labels = sliced->modes[s->n_groupings].labels;
    MW_NEW(run, grouped->row_place, grouped->row_labels.count);
    MW_TRY(find_slices(run, s, rows, grouped->row_labels.count, sliced, grouped->row_place));
    MW_TRY(place_rows(run, s, kept.count, grouped));

    const size_t n_places = sliced->n_cells / kept.count;
    filling job = {.stack = s, .kept = &kept};
    MW_NEW_UNSET(run, job.row_at, n_places);
    MW_NEW_UNSET(run, job.values, sliced->n_cells);
    for (size_t i = 0; i < grouped->row_labels.count; i++)
        job.row_at[grouped->row_place[i]] = rows[i];
    sliced->values = grouped->array.own_values = job.values;
    return mw_parallel_for(run, n_places, 1 + CELLS_PER_BLOCK / kept.count, fill_places, &job);
}

/* The columns' names as an option's list, after those of `before`. */
static mw_status list_columns(mw_run *run, const char *before, mw_column_list columns,
                              const char **list)
{
    *list = before ? before : "";
    for (size_t c = 0; c < columns.count; c++) {
        MW_TRY(mw_format(run, list, "%s,", *list));
        for (const char *letter = columns.column[c]->name; *letter; letter++)
            MW_TRY(mw_format(run, list, "%s%s%c", *list, *letter == ',' ? "\\" : "", *letter));
    }
    return MW_OK;
}

mw_status mw_read_nested_rows(mw_run *run, const mw_data *data, mw_column_list groupings,
                              bool is_wide, const mw_preparation_options *options,
                              mw_grouped_array *grouped)
{
    stack s = {.data = data, .n_groupings = (int)groupings.count};
    *grouped = (mw_grouped_array){.n_groupings = s.n_groupings, .is_nested = true};
    const mw_common_options *given = run->common;
    mw_common_options common = *given;
    const char *list;
    MW_TRY(list_columns(run, is_wide ? NULL : given->drop, groupings, &list));
    common.group = NULL;
    common.drop = is_wide ? given->drop : list;
    run->common = &common;
    const mw_status status =
        is_wide ? read_wide(run, groupings, list, &s) : read_long(run, groupings, &s);
    run->common = given;
    MW_TRY(status);
    MW_TRY(find_omissions(run, options, &s));
    return slice_rows(run, &s, grouped);
}
