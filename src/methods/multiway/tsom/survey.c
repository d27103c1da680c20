#include "methods/multiway/tsom/survey.h"

#include "core/dictionary.h"
#include "core/result.h"

#include <math.h>

static const double ABSENT = NAN;

static mw_status read_wide(mw_run *run, const mw_data *data, const mw_labels *items,
                           mw_tsom_survey *survey)
{
    mw_frame frame;
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.binary_words = true, .expected = items},
                         &frame));
    *survey = (mw_tsom_survey){
        .data = data,
        .n_modes = 2,
        .modes = {{.name = "member", .labels = frame.labels},
                  {.name = "item", .labels = frame.variable_names}},
        .cells = frame.variables,
        .group = frame.group,
        .annotations = frame.annotations,
    };
    return frame.group ? mw_column_as_sets(run, frame.data, frame.group, &survey->memberships)
                       : MW_OK;
}

/* A long table repeats a member's groups on each of the member's rows. */
static mw_status group_by_member(mw_run *run, const mw_tsom_survey *survey, const mw_column *column,
                                 mw_column *by_member)
{
    const mw_data *data = survey->data;
    const mw_column *member_column;
    mw_factor groups, members;
    int32_t *positions, *codes;
    MW_TRY(mw_find_column(run, data, "modes", survey->modes[0].name, &member_column));
    MW_TRY(mw_column_as_factor(run, data, member_column, &members));
    MW_TRY(mw_column_as_factor(run, data, column, &groups));
    MW_TRY(mw_match_labels(run, members.levels, survey->modes[0].labels, &positions));
    MW_NEW_UNSET(run, codes, members.levels.count);
    for (size_t i = 0; i < members.levels.count; i++)
        codes[i] = MW_MISSING_CODE;
    for (size_t row = 0; row < data->table.n_rows; row++) {
        int32_t *code = &codes[positions[members.codes[row]]];
        if (*code == MW_MISSING_CODE)
            *code = groups.codes[row];
        else if (groups.codes[row] != *code && groups.codes[row] != MW_MISSING_CODE)
            return mw_fail_at_cell(run, data, column, row,
                                   "differs from this member's group on an earlier row. Write "
                                   "a|b on every row of a member of several groups");
    }
    *by_member = (mw_column){.name = column->name, .codes = codes, .levels = groups.levels};
    return MW_OK;
}

/* The column of --group or, for new members, the one that held the fit's groups; or NULL. */
static mw_status find_group_column(mw_run *run, const mw_data *data, const mw_column **column)
{
    const mw_labels fitted = run->fitted ? mw_result_role(run->fitted, "group") : (mw_labels){0};
    *column = NULL;
    if (data->kind != MW_TABLE)
        return MW_OK;
    if (run->common->group)
        return mw_find_column(run, data, "group", run->common->group, column);
    return fitted.count == 1 ? mw_look_up_column(run, data, fitted.text[0], column) : MW_OK;
}

static mw_status read_long_groups(mw_run *run, const mw_column *column, mw_tsom_survey *survey)
{
    if (run->common->group && survey->data->kind != MW_TABLE)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is an array, which has no column of groups. Leave out --group",
                       mw_source_name(survey->data));
    if (!column)
        return MW_OK;
    mw_column *by_member;
    MW_NEW(run, by_member, 1);
    MW_TRY(mw_record_role(run, "group", MW_LABELS_OF(column->name)));
    MW_TRY(group_by_member(run, survey, column, by_member));
    survey->group = by_member;
    const mw_data members = {.kind = MW_TABLE,
                             .source = survey->data->source,
                             .table = {survey->modes[0].labels.count, 1, by_member}};
    return mw_column_as_sets(run, &members, by_member, &survey->memberships);
}

/* The tensor's mode that bears a fitted mode's name; unless all do, the one in its position. */
static void match_modes(const mw_tensor *tensor, const mw_mode *fitted, int *sources)
{
    int n_matched = 0;
    for (int mode = 0; mode < tensor->n_modes; mode++)
        for (int source = 0; source < tensor->n_modes; source++)
            if (mw_same_ignoring_case(fitted[mode].name, tensor->modes[source].name)) {
                sources[mode] = source;
                n_matched++;
            }
    for (int mode = 0; n_matched != tensor->n_modes && mode < tensor->n_modes; mode++)
        sources[mode] = mode;
}

static mw_status refuse_unknown_levels(mw_run *run, const mw_data *data, const mw_mode *given,
                                       const mw_mode *fitted)
{
    int32_t *positions;
    MW_TRY(mw_match_labels(run, given->labels, fitted->labels, &positions));
    for (size_t level = 0; level < given->labels.count; level++)
        if (positions[level] == MW_MISSING_CODE)
            return mw_fail(run, MW_BAD_DATA,
                           "%s has %.60s \"%.100s\", which the maps were not fitted to. Only the "
                           "first mode may have new levels: leave those rows out with --where",
                           mw_source_name(data), given->name, given->labels.text[level]);
    return MW_OK;
}

static size_t stride_of(const mw_tensor *tensor, int mode)
{
    size_t stride = 1;
    for (int k = mode + 1; k < tensor->n_modes; k++)
        stride *= tensor->extent[k];
    return stride;
}

/* Splits each column into one for each level of a further mode, which lies at `positions`. */
static mw_status split_cells(mw_run *run, const int32_t *positions, size_t n_levels, size_t stride,
                             const mw_column **cells, size_t *n_cells)
{
    mw_column *split;
    MW_NEW_UNSET(run, split, mw_times(*n_cells, n_levels));
    for (size_t c = 0; c < *n_cells; c++)
        for (size_t level = 0; level < n_levels; level++) {
            mw_column column = (*cells)[c];
            if (column.numbers == &ABSENT || positions[level] == MW_MISSING_CODE)
                column = (mw_column){.numbers = &ABSENT};
            else
                column.numbers += (size_t)positions[level] * stride;
            split[c * n_levels + level] = column;
        }
    *cells = split;
    *n_cells *= n_levels;
    return MW_OK;
}

/* Takes the tensor's own modes if `fitted` is NULL. */
static mw_status read_long(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                           const mw_mode *fitted, mw_tsom_survey *survey)
{
    mw_tensor tensor;
    int sources[MW_MAX_MODES] = {0};
    MW_TRY(mw_read_tensor(run, data, rules, &tensor));
    const mw_mode *wanted = fitted ? fitted : tensor.modes;
    match_modes(&tensor, wanted, sources);
    *survey = (mw_tsom_survey){
        .data = data, .n_modes = tensor.n_modes, .modes = {tensor.modes[sources[0]]}};

    const mw_column whole = {.numbers = tensor.values,
                             .stride = (ptrdiff_t)stride_of(&tensor, sources[0])};
    const mw_column *cells = &whole;
    size_t n_cells = 1;
    for (int mode = 1; mode < tensor.n_modes; mode++) {
        const mw_mode *given = &tensor.modes[sources[mode]];
        int32_t *positions;
        survey->modes[mode] = wanted[mode];
        MW_TRY(refuse_unknown_levels(run, data, given, &wanted[mode]));
        MW_TRY(mw_match_labels(run, wanted[mode].labels, given->labels, &positions));
        MW_TRY(split_cells(run, positions, wanted[mode].labels.count,
                           stride_of(&tensor, sources[mode]), &cells, &n_cells));
        survey->cells = cells;
    }
    return MW_OK;
}

static mw_status read_if_long(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                              const mw_mode *fitted, mw_tsom_survey *survey, bool *is_long)
{
    MW_TRY(mw_is_multiway(run, data, rules, is_long));
    *is_long |= rules->min_modes > 2;
    return *is_long ? read_long(run, data, rules, fitted, survey) : MW_OK;
}

/* New rows with the columns of a fitted long table need not name them again. */
static mw_status inherit_long_roles(mw_run *run, const mw_data *data, mw_common_options *common)
{
    if (!run->fitted || data->kind != MW_TABLE || common->modes || common->value)
        return MW_OK;
    const mw_labels modes = mw_result_role(run->fitted, "modes");
    const mw_labels value = mw_result_role(run->fitted, "value");
    const mw_column *column = NULL;
    if (value.count == 1)
        MW_TRY(mw_look_up_column(run, data, value.text[0], &column));
    for (size_t mode = 0; column && mode < modes.count; mode++)
        MW_TRY(mw_look_up_column(run, data, modes.text[mode], &column));
    if (!column)
        return MW_OK;
    const mw_value *named = mw_value_find(run->fitted->options, "modes");
    common->modes = named ? named->text : NULL;
    common->value = value.text[0];
    return MW_OK;
}

static mw_status read_either(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                             const mw_mode *fitted, mw_tsom_survey *survey)
{
    const mw_column *group;
    MW_TRY(find_group_column(run, data, &group));
    /* The groups are neither a mode nor the value, so the other columns alone show the form. */
    const mw_common_options *given = run->common;
    mw_common_options ungrouped = *given;
    ungrouped.group = NULL;
    MW_TRY(inherit_long_roles(run, data, &ungrouped));
    if (group)
        MW_TRY(mw_format(run, &ungrouped.drop, "%s%s%s", group->name, given->drop ? "," : "",
                         given->drop ? given->drop : ""));
    bool is_long = false;
    run->common = &ungrouped;
    const mw_status status = read_if_long(run, data, rules, fitted, survey, &is_long);
    run->common = given;
    MW_TRY(status);
    if (is_long)
        return read_long_groups(run, group, survey);
    return read_wide(run, data, fitted ? &fitted[1].labels : NULL, survey);
}

mw_status mw_tsom_read_survey(mw_run *run, const mw_data *data, mw_tsom_survey *survey)
{
    return read_either(run, data, &(mw_tensor_rules){.min_modes = 2, .binary_words = true}, NULL,
                       survey);
}

mw_status mw_tsom_read_new_members(mw_run *run, const mw_data *data, const mw_mode *fitted,
                                   int n_modes, mw_tsom_survey *survey)
{
    const mw_tensor_rules rules = {
        .min_modes = n_modes, .max_modes = n_modes, .binary_words = true};
    return read_either(run, data, &rules, fitted, survey);
}
