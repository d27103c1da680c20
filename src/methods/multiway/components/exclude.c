/* --exclude, and the record of the levels that a model has. */
#include "core/result.h"
#include "methods/multiway/components/components.h"
#include "methods/multiway/components/steps.h"

#include <string.h>

enum { MOST_NAMED = 10 };

static bool parse_range(const char *text, double *from, double *to)
{
    const char *colon = strchr(text, ':');
    char first[MW_NUMBER_TEXT_SIZE] = {0};
    if (!colon || (size_t)(colon - text) >= sizeof first)
        return false;
    memcpy(first, text, (size_t)(colon - text));
    return mw_parse_number(first, from) && mw_parse_number(colon + 1, to);
}

/* By a pattern in any letter case, by value, or by a range of values. */
static bool loosely_names(const char *text, const char *label)
{
    double value, from, to;
    if (mw_matches_pattern(text, label))
        return true;
    if (!mw_parse_number(label, &value))
        return false;
    if (mw_parse_number(text, &from))
        return value == from;
    return parse_range(text, &from, &to) && MW_MIN(from, to) <= value && value <= MW_MAX(from, to);
}

static mw_status mark_levels(mw_run *run, const mw_mode *mode, const char *text, bool *dropped)
{
    for (size_t i = 0; i < mode->labels.count; i++)
        if (strcmp(text, mode->labels.text[i]) == 0) {
            dropped[i] = true;
            return MW_OK;
        }
    bool found = false;
    for (size_t i = 0; i < mode->labels.count; i++)
        if (loosely_names(text, mode->labels.text[i]))
            dropped[i] = found = true;
    char hint[MW_HINT_SIZE];
    if (!found)
        return mw_fail(run, MW_BAD_USAGE, "--exclude: %s has no level \"%s\". %s", mode->name, text,
                       mw_suggest(text, mode->labels, hint));
    return MW_OK;
}

/* MODE=LABEL,LABEL, in which a further MODE= may follow any comma. */
static mw_status mark_clause(mw_run *run, const mw_tensor *tensor, const char *clause,
                             bool *const *dropped)
{
    mw_labels items;
    MW_TRY(mw_split(run, clause, ',', &items));
    int mode = -1;
    for (size_t i = 0; i < items.count; i++) {
        mw_labels sides;
        MW_TRY(mw_split(run, items.text[i], '=', &sides));
        if (sides.count == 2)
            MW_TRY(mw_find_mode(run, tensor, "exclude", sides.text[0], &mode));
        if (mode < 0 || sides.count < 1 || sides.count > 2)
            return mw_fail(run, MW_BAD_USAGE,
                           "--exclude: \"%s\" does not name a mode and its levels. Write them as "
                           "in %s=%s",
                           clause, tensor->modes[0].name, tensor->modes[0].labels.text[0]);
        MW_TRY(mark_levels(run, &tensor->modes[mode], sides.text[sides.count - 1], dropped[mode]));
    }
    return MW_OK;
}

static mw_status pick_labels(mw_run *run, mw_labels labels, const bool *dropped, bool wanted,
                             mw_labels *picked)
{
    const char **text;
    MW_NEW(run, text, labels.count);
    *picked = (mw_labels){0, text};
    for (size_t i = 0; i < labels.count; i++)
        if (dropped[i] == wanted)
            text[picked->count++] = labels.text[i];
    return MW_OK;
}

static mw_status describe_exclusion(mw_run *run, const mw_mode *mode, const bool *dropped)
{
    mw_labels gone;
    MW_TRY(pick_labels(run, mode->labels, dropped, true, &gone));
    if (gone.count == 0) {
        mw_release(run, (const void *)gone.text);
        return MW_OK;
    }
    if (gone.count == mode->labels.count)
        return mw_fail(run, MW_BAD_USAGE, "--exclude drops every level of %s. Keep one at least",
                       mode->name);
    const char *names;
    MW_TRY(mw_list_in_words(run, gone, MOST_NAMED, &names));
    return mw_add_procedure(run, "Of the %zu levels of %s, %zu %s excluded (%s).",
                            mode->labels.count, mode->name, gone.count,
                            gone.count == 1 ? "was" : "were", names);
}

/* Narrows `mode`, and saves its labels and, for each level that was read, its place in the model.
 * kept[i] is the old level of new level i. */
static mw_status narrow_mode(mw_run *run, int number, const bool *dropped, mw_mode *mode,
                             int32_t **kept)
{
    const size_t n_read = mode->labels.count;
    int32_t *renumbered, *places, *write_order;
    MW_NEW(run, *kept, n_read);
    MW_NEW(run, renumbered, n_read);
    MW_NEW(run, places, n_read);
    MW_NEW(run, write_order, n_read);
    int32_t n_kept = 0;
    for (size_t i = 0; i < n_read; i++) {
        renumbered[i] = dropped[i] ? MW_MISSING_CODE : n_kept;
        if (!dropped[i])
            (*kept)[n_kept++] = (int32_t)i;
    }
    for (size_t i = 0, n_written = 0; i < n_read; i++) {
        places[i] = renumbered[mw_level_written_at(mode, i)];
        if (places[i] != MW_MISSING_CODE)
            write_order[n_written++] = places[i];
    }
    mode->write_order = write_order;
    MW_TRY(pick_labels(run, mode->labels, dropped, false, &mode->labels));
    MW_TRY(mw_add_labels_part(run, mw_name_for_mode("levels", number).text, mode->labels));
    const mw_mode_name name = mw_name_for_mode("places", number);
    mw_release(run, renumbered);
    return mw_hand_over_part(run, &(mw_part){name.text, MW_INT32S, 1, {n_read}, places});
}

static mw_status keep_cells(mw_run *run, const mw_level_offsets *offsets, mw_prepared *array)
{
    mw_tensor *tensor = &array->tensor;
    const size_t n_cells = mw_count_cells(offsets->extent, 0, offsets->n_modes);
    if (n_cells == tensor->n_cells || array->first_row)
        return MW_OK;
    if (!array->own_values)
        MW_NEW_UNSET(run, array->own_values, n_cells);
    mw_gather_cells(offsets, tensor->values, array->own_values);
    memcpy(tensor->extent, offsets->extent, sizeof tensor->extent);
    tensor->values = array->own_values;
    tensor->n_cells = n_cells;
    return MW_OK;
}

mw_status mw_find_exclusions(mw_run *run, const mw_tensor *tensor, const char *exclude,
                             bool **dropped)
{
    for (int n = 0; n < tensor->n_modes; n++)
        MW_NEW(run, dropped[n], tensor->extent[n]);
    mw_labels clauses = {0};
    if (exclude)
        MW_TRY(mw_split(run, exclude, ';', &clauses));
    for (size_t i = 0; i < clauses.count; i++)
        MW_TRY(mark_clause(run, tensor, clauses.text[i], dropped));
    for (int n = 0; n < tensor->n_modes; n++)
        MW_TRY(describe_exclusion(run, &tensor->modes[n], dropped[n]));
    return MW_OK;
}

mw_status mw_exclude_levels(mw_run *run, const char *exclude, mw_prepared *array)
{
    mw_tensor *tensor = &array->tensor;
    const int n_modes = tensor->n_modes;
    bool *dropped[MW_MAX_MODES] = {0};
    MW_TRY(mw_find_exclusions(run, tensor, exclude, dropped));

    mw_level_offsets offsets = {0};
    const char *names[MW_MAX_MODES];
    for (int n = 0; n < n_modes; n++) {
        mw_mode *mode = &tensor->modes[n];
        int32_t *kept;
        MW_TRY(narrow_mode(run, n, dropped[n], mode, &kept));
        MW_TRY(mw_add_level_offsets(run, &offsets, mode->labels.count, kept,
                                    mw_count_cells(tensor->extent, n + 1, n_modes)));
        mw_release(run, kept);
        names[n] = mode->name;
    }
    MW_TRY(mw_add_labels_part(run, "modes", (mw_labels){(size_t)n_modes, names}));
    MW_TRY(keep_cells(run, &offsets, array));
    for (int n = 0; n < n_modes; n++)
        mw_release(run, offsets.offset[n]);
    return MW_OK;
}
