#include "methods/scaling/ssa/input.h"

#include "core/dictionary.h"
#include "core/matching.h"
#include "core/memory.h"
#include "methods/clustering/objects/traits.h"
#include "methods/scaling/ssa/coefficients.h"
#include "methods/scaling/stress/scaling.h"

#include <string.h>

enum { MOST_GROUPS = 500 };

size_t mw_list_related_items(const double *correlations, size_t n, int32_t *kept)
{
    size_t n_kept = 0;
    for (size_t a = 0; a < n; a++) {
        bool is_related = false;
        for (size_t b = 0; b < n && !is_related; b++)
            is_related = a != b && !isnan(correlations[a * n + b]);
        if (is_related)
            kept[n_kept++] = (int32_t)a;
    }
    return n_kept;
}

mw_status mw_pick_items(mw_run *run, mw_labels all, const double *correlations, const int32_t *kept,
                        size_t n_kept, mw_labels *labels, double **picked)
{
    const char **text;
    MW_NEW(run, text, n_kept);
    MW_NEW_UNSET(run, *picked, n_kept * n_kept);
    for (size_t a = 0; a < n_kept; a++) {
        text[a] = all.text[kept[a]];
        for (size_t b = 0; b < n_kept; b++)
            (*picked)[a * n_kept + b] = correlations[kept[a] * all.count + kept[b]];
    }
    *labels = (mw_labels){n_kept, text};
    return MW_OK;
}

/* A survey, of which the items in `kept` are analysed. */
typedef struct survey {
    mw_frame frame;
    mw_ssa_coefficient coefficient;
    int32_t *kept;
    size_t n_kept;
} survey;

/* Among the people with a weight who are in `group`, or among all if `group_of` is NULL. */
static mw_status correlate(mw_run *run, const survey *s, const int32_t *group_of, int32_t group,
                           double *correlations, double *size)
{
    const mw_frame *frame = &s->frame;
    const size_t mark = mw_mark(run);
    size_t *people, count = 0;
    double *weights, largest = 0;
    MW_NEW_UNSET(run, people, frame->n_rows);
    MW_NEW_UNSET(run, weights, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++) {
        people[count] = i;
        weights[count] = frame->weights ? frame->weights[i] : 1;
        if (weights[count] > 0 && (!group_of || group_of[i] == group))
            largest = fmax(largest, weights[count++]);
    }
    mw_answers answers = {.weights = weights};
    MW_TRY(mw_scratch_matrix(run, s->n_kept, MW_MAX(count, 1), &answers.items));
    for (size_t at = 0; at < count; at++)
        weights[at] /= largest;
    for (size_t item = 0; item < s->n_kept; item++)
        for (size_t at = 0; at < count; at++)
            mw_row(answers.items, item)[at] =
                mw_number_at(&frame->variables[s->kept[item]], people[at]);
    MW_TRY(mw_correlate_items(run, &answers, s->coefficient, correlations));
    *size = (double)count;
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status set_aside_unrelated(mw_run *run, survey *s, mw_items *items)
{
    const mw_labels all = s->frame.variable_names;
    const char **unrelated, *list;
    s->n_kept = mw_list_related_items(items->correlations, all.count, s->kept);
    if (s->n_kept < 3)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has fewer than 3 items that can be correlated. Give 3 or more, with "
                       "answers that differ, from 3 or more people",
                       items->source);
    MW_TRY(mw_pick_items(run, all, items->correlations, s->kept, s->n_kept, &items->mode.labels,
                         &items->correlations));
    if (s->n_kept == all.count)
        return MW_OK;
    MW_NEW(run, unrelated, all.count);
    for (size_t item = 0, at = 0; item < all.count; item++)
        if (at < s->n_kept && (size_t)s->kept[at] == item)
            at++;
        else
            unrelated[item - at] = all.text[item];
    MW_TRY(mw_list_in_words(run, (mw_labels){all.count - s->n_kept, unrelated}, 10, &list));
    return mw_warn(run, "Items with constant or too few answers were set aside: %s.", list);
}

static mw_status read_groups(mw_run *run, const mw_frame *frame, mw_factor *groups)
{
    MW_TRY(mw_column_as_factor(run, frame->data, frame->group, groups));
    if (groups->levels.count > MOST_GROUPS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: --group \"%.100s\" has %zu values, and %d can be compared. Choose a "
                       "column with fewer",
                       mw_source_name(frame->data), frame->group->name, groups->levels.count,
                       MOST_GROUPS);
    if (groups->n_missing > 0)
        MW_TRY(mw_warn(run, "%zu row%s no group, and count%s for no group's map.",
                       groups->n_missing, groups->n_missing == 1 ? " has" : "s have",
                       groups->n_missing == 1 ? "s" : ""));
    return MW_OK;
}

static mw_status correlate_groups(mw_run *run, const survey *s, mw_items *items)
{
    const size_t n_cells = s->n_kept * s->n_kept;
    mw_factor groups;
    MW_TRY(read_groups(run, &s->frame, &groups));
    items->groups = groups.levels;
    MW_NEW_UNSET(run, items->group_correlations, groups.levels.count * n_cells);
    MW_NEW(run, items->group_sizes, groups.levels.count);
    for (size_t g = 0; g < groups.levels.count; g++)
        MW_TRY(correlate(run, s, groups.codes, (int32_t)g, items->group_correlations + g * n_cells,
                         &items->group_sizes[g]));
    return MW_OK;
}

static bool names_items(const char *name)
{
    return mw_matches_any(name,
                          MW_LABELS_OF("item", "question", "variable", "item_id", "question_id"));
}

/* People and items that both count from 1 would pass for a list of pairs. */
static bool lists_answers(const mw_data *data)
{
    const mw_labels people =
        MW_LABELS_OF("id", "person*", "respondent*", "subject*", "participant*", "user*");
    return data->kind == MW_TABLE && data->table.n_columns == 3 &&
           mw_matches_any(data->table.columns[0].name, people) &&
           names_items(data->table.columns[1].name);
}

/* In a long file of answers the items are the values of a column, be they words or codes. */
static mw_status require_wide_answers(mw_run *run, const mw_frame *frame, const char *source)
{
    static const char remedy[] =
        "ssa needs a row for each person and a column for each item: if the file has a row for "
        "each answer, spread it first, as by a pivot table. Otherwise name the items with "
        "--columns";
    if (frame->n_variables < 3)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has only %zu column%s of answers, and a map needs 3 or more. %s", source,
                       frame->n_variables, mw_plural(frame->n_variables), remedy);
    for (size_t j = 0; j < frame->n_variables && !run->common->columns; j++)
        if (names_items(frame->variables[j].name))
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the column \"%s\" seems to hold the items' codes, not answers. %s",
                           source, frame->variables[j].name, remedy);
    return MW_OK;
}

static mw_status read_answers(mw_run *run, const mw_data *data, const mw_ssa_options *options,
                              mw_items *items)
{
    survey s = {.coefficient = options->coefficient};
    const bool is_pearson = s.coefficient != MW_SSA_MONOTONICITY;
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.binary_words = true, .no_labels = true},
                         &s.frame));
    const size_t n = s.n_kept = s.frame.n_variables;
    MW_TRY(require_wide_answers(run, &s.frame, items->source));
    MW_TRY(mw_check_object_count(run, items->source, n));
    MW_TRY(mw_check_memory(run, 64 * (double)(n * n), "%s, with %zu items,", items->source, n));
    MW_NEW_UNSET(run, s.kept, n);
    MW_NEW_UNSET(run, items->correlations, n * n);
    for (size_t item = 0; item < n; item++)
        s.kept[item] = (int32_t)item;
    double n_people;
    items->kind = MW_SIMILARITY;
    MW_TRY(correlate(run, &s, NULL, 0, items->correlations, &n_people));
    MW_TRY(set_aside_unrelated(run, &s, items));
    if (s.frame.group)
        MW_TRY(correlate_groups(run, &s, items));
    MW_TRY(mw_record_option(run, (mw_value){"coefficient", MW_VALUE_TEXT,
                                            .text = is_pearson ? "pearson" : "monotonicity"}));
    return mw_add_procedure(run, "The answers of %.0f people%s gave %s%s.", n_people,
                            s.frame.weights ? ", with their sampling weights," : "",
                            is_pearson ? "Pearson correlations"
                                       : "Guttman's coefficients of weak monotonicity",
                            s.frame.n_missing ? ", each among those who answered both items" : "");
}

/* Square matrices one below the other, with a column of groups, become an array of item by item by
 * group. */
static mw_status stack_matrices(mw_run *run, const mw_data *data, mw_data *stack)
{
    mw_frame frame;
    mw_factor groups;
    const mw_column *naming;
    int32_t *item_of;
    double *values;
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.no_labels = true}, &frame));
    MW_TRY(read_groups(run, &frame, &groups));
    MW_TRY(mw_find_naming_column(run, frame.data, frame.variable_names, &naming));
    if (!naming || (groups.levels.count > 1 && frame.n_rows <= frame.n_variables))
        return mw_fail(
            run, MW_BAD_DATA,
            "%s holds no matrix for each --group, with rows labelled like the columns. Name the "
            "items' classes with --facets instead, or read answers with --coefficient pearson",
            mw_source_name(data));
    MW_TRY(mw_find_row_objects(run, frame.data, naming, frame.variable_names, &item_of));
    const size_t n = frame.n_variables, n_groups = groups.levels.count;
    bool *is_given;
    MW_NEW(run, is_given, n * n_groups);
    MW_NEW_UNSET(run, values, mw_times(n * n, n_groups));
    for (size_t cell = 0; cell < n * n * n_groups; cell++)
        values[cell] = NAN;
    for (size_t i = 0; i < frame.n_rows; i++) {
        if (groups.codes[i] == MW_MISSING_CODE)
            continue;
        if (item_of[i] == MW_MISSING_CODE || is_given[groups.codes[i] * n + item_of[i]])
            return mw_fail_at_cell(run, frame.data, naming, i,
                                   "names no column, or is repeated in its group. Give each group "
                                   "one row for each item");
        is_given[groups.codes[i] * n + item_of[i]] = true;
        for (size_t j = 0; j < n; j++)
            values[(item_of[i] * n + j) * n_groups + groups.codes[i]] =
                mw_number_at(&frame.variables[j], i);
    }
    *stack =
        (mw_data){.kind = MW_ARRAY,
                  .source = data->source,
                  .array = {3,
                            {n, n, n_groups},
                            {(ptrdiff_t)(n * n_groups), (ptrdiff_t)n_groups, 1},
                            values,
                            .labels = {frame.variable_names, frame.variable_names, groups.levels}}};
    return MW_OK;
}

static mw_status average_groups(mw_run *run, const mw_proximities *p, mw_items *items)
{
    const size_t n_cells = p->n_objects * p->n_objects;
    items->groups = p->sources.labels;
    items->group_correlations = p->values;
    MW_NEW_UNSET(run, items->correlations, n_cells);
    for (size_t cell = 0; cell < n_cells; cell++) {
        double sum = 0, count = 0;
        for (size_t g = 0; g < p->n_sources; g++)
            if (!isnan(p->values[g * n_cells + cell])) {
                sum += p->values[g * n_cells + cell];
                count++;
            }
        items->correlations[cell] = count > 0 ? sum / count : NAN;
    }
    return mw_add_procedure(run, "The common map is that of the %zu groups' mean matrix.",
                            p->n_sources);
}

/* Values from -1 to 1, with no diagonal or an empty one, are correlations. */
static bool are_bare_correlations(const mw_proximities *p)
{
    const size_t n = p->n_objects;
    for (size_t cell = 0; cell < p->n_sources * n * n; cell++) {
        const bool is_diagonal = cell % (n * n) % (n + 1) == 0;
        if (is_diagonal ? !isnan(p->values[cell]) : fabs(p->values[cell]) > 1)
            return false;
    }
    return true;
}

static mw_status read_correlations(mw_run *run, const mw_data *data, const mw_ssa_options *options,
                                   mw_items *items)
{
    if (options->common.weights)
        return mw_fail(run, MW_BAD_USAGE,
                       "--weights applies to people's answers, not to correlations. Leave it out");
    const mw_proximity_rules rules = {
        .takes_stack = true,
        .symmetrise = options->symmetrise,
        .needs_no_kind = true,
        .own_roles = {{"facets", options->item_info ? NULL : options->facets}}};
    mw_common_options common = options->common;
    bool is_list;
    mw_data stack;
    MW_TRY(mw_lists_pairs(run, data, &is_list));
    const mw_data *given = data;
    if (common.group && !is_list) {
        MW_TRY(stack_matrices(run, data, &stack));
        common = (mw_common_options){.proximity = common.proximity};
        given = &stack;
    }
    mw_proximities p;
    MW_TRY(mw_read_proximities_as(run, &common, given, &rules, &p));
    if (p.kind == MW_PROXIMITY_UNSAID && !are_bare_correlations(&p))
        return mw_fail(run, MW_BAD_DATA,
                       "%s is read as a matrix, but not one of correlations, whose diagonal holds "
                       "the largest values. Say what it holds with --proximity similarity or "
                       "--proximity dissimilarity, or read answers with --coefficient pearson",
                       items->source);
    items->mode = p.objects;
    items->kind = p.kind == MW_PROXIMITY_UNSAID ? MW_SIMILARITY : p.kind;
    items->correlations = p.values;
    items->traits = mw_traits_beside(&p);
    if (p.frame && options->facets && !options->item_info)
        MW_TRY(mw_find_columns(run, p.frame->data, "facets", options->facets, &items->traits));
    return p.n_sources > 1 ? average_groups(run, &p, items) : MW_OK;
}

static mw_status read_item_info(mw_run *run, const mw_data *info, mw_items *items)
{
    mw_traits traits = {0};
    MW_TRY(mw_read_info(run, info, items->mode.labels, &traits));
    const mw_column **columns;
    MW_NEW(run, columns, traits.count + items->traits.count);
    for (size_t j = 0; j < traits.count + items->traits.count; j++)
        columns[j] = j < traits.count ? &traits.columns[j] : items->traits.column[j - traits.count];
    items->traits = (mw_column_list){traits.count + items->traits.count, columns};
    return MW_OK;
}

mw_status mw_read_items(mw_run *run, const mw_data *data, const mw_ssa_options *options,
                        mw_items *items)
{
    const mw_common_options *common = &options->common;
    bool has_answers = options->coefficient != MW_SSA_COEFFICIENT_UNSAID;
    if (has_answers && (common->proximity || common->modes || common->value || options->symmetrise))
        return mw_fail(run, MW_BAD_USAGE,
                       "--coefficient applies to answers, and --proximity, --modes, --value and "
                       "--symmetrise to correlations. Leave one of them out");
    has_answers |= lists_answers(data) && !common->proximity && !common->modes;
    if (!has_answers && !options->symmetrise)
        MW_TRY(mw_holds_cases(run, data, &has_answers));
    *items = (mw_items){.source = mw_source_name(data)};
    MW_TRY((has_answers ? read_answers : read_correlations)(run, data, options, items));
    return read_item_info(run, options->item_info, items);
}
