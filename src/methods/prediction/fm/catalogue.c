#include "methods/prediction/fm/catalogue.h"

#include "methods/prediction/fm/saved.h"

static int32_t category_named(const mw_fm_coding *coding, mw_labels names, int32_t taken)
{
    for (size_t n = 0; n < names.count; n++)
        for (int32_t g = 0; (size_t)g < coding->groups.count; g++)
            if (coding->kinds[g] == MW_FM_CATEGORY && g != taken &&
                mw_matches_pattern(names.text[n], coding->groups.text[g]))
                return g;
    return MW_MISSING_CODE;
}

static mw_status group_of_option(mw_run *run, const mw_data *table, const mw_fm_coding *coding,
                                 const char *option, const char *name, int32_t *group)
{
    *group = MW_MISSING_CODE;
    if (!name)
        return MW_OK;
    const mw_column *column;
    MW_TRY(mw_find_column(run, table, option, name, &column));
    for (size_t g = 0; g < coding->groups.count; g++)
        if (coding->groups.text[g] == column->name)
            *group = (int32_t)g;
    if (*group == MW_MISSING_CODE)
        return mw_fail(run, MW_BAD_USAGE,
                       "--%s: the column \"%.100s\" is not a predictor. Name one that is", option,
                       column->name);
    return MW_OK;
}

mw_status mw_fm_choose_pairing(mw_run *run, const mw_fm_options *options, const mw_data *table,
                               const mw_fm_coding *coding, mw_fm_pairing *pairing)
{
    int32_t user, item;
    MW_TRY(group_of_option(run, table, coding, "user", options->user, &user));
    MW_TRY(group_of_option(run, table, coding, "item", options->item, &item));
    if (user == item && user != MW_MISSING_CODE)
        return mw_fail(run, MW_BAD_USAGE, "--user and --item name the same column. Name two");
    if (user == MW_MISSING_CODE)
        user = category_named(coding, MW_LABELS_OF("user", "user*id"), item);
    if (item == MW_MISSING_CODE)
        item = category_named(coding, MW_LABELS_OF("item", "item*id"), user);
    if (user == MW_MISSING_CODE)
        user = category_named(coding, MW_LABELS_OF("*"), item);
    if (item == MW_MISSING_CODE)
        item = category_named(coding, MW_LABELS_OF("*"), user);
    *pairing = (mw_fm_pairing){user, item};
    return MW_OK;
}

/* The entries at the head of `row` that belong to `group`; `row` keeps the rest. */
static mw_fm_row take_cell(const mw_fm_coding *coding, int32_t group, mw_fm_row *row)
{
    mw_fm_row cell = {0, row->features, row->values};
    while (cell.length < row->length && row->features[cell.length] < coding->first[group + 1])
        cell.length++;
    *row = (mw_fm_row){row->length - cell.length, row->features + cell.length,
                       row->values ? row->values + cell.length : NULL};
    return cell;
}

static int32_t feature_in(const mw_fm_coding *coding, int32_t group, mw_fm_row row)
{
    for (size_t entry = 0; entry < row.length; entry++)
        if (row.features[entry] >= coding->first[group] &&
            row.features[entry] < coding->first[group + 1])
            return row.features[entry];
    return MW_MISSING_CODE;
}

static bool same_cell(mw_fm_row a, mw_fm_row b)
{
    bool same = a.length == b.length;
    for (size_t entry = 0; entry < a.length && same; entry++)
        same = a.features[entry] == b.features[entry] &&
               mw_fm_value(a, entry) == mw_fm_value(b, entry);
    return same;
}

/* A column goes with `owner` if it nearly always repeats its value from the owner's first row, as
 * a film's year does. `first_row` is filled in for the owner's features, counting from 1. */
static mw_status claim_columns(mw_run *run, const mw_fm_coding *coding, const mw_fm_design *rows,
                               int32_t owner, int32_t *first_row, int32_t *owner_of)
{
    const int32_t n_groups = (int32_t)coding->groups.count;
    size_t n_repeats = 0, *n_differing;
    MW_NEW(run, n_differing, coding->groups.count);
    for (size_t i = 0; i < rows->n_rows; i++) {
        mw_fm_row row = mw_fm_row_at(rows, i);
        const int32_t j = feature_in(coding, owner, row);
        if (j == MW_MISSING_CODE)
            continue;
        if (first_row[j] == 0) {
            first_row[j] = (int32_t)i + 1;
        } else if (n_groups > 2) {
            mw_fm_row first = mw_fm_row_at(rows, (size_t)first_row[j] - 1);
            n_repeats++;
            for (int32_t g = 0; g < n_groups; g++)
                n_differing[g] +=
                    !same_cell(take_cell(coding, g, &row), take_cell(coding, g, &first));
        }
    }
    for (int32_t g = 0; g < n_groups; g++)
        if (owner_of[g] == MW_MISSING_CODE && 10 * n_differing[g] < n_repeats)
            owner_of[g] = owner;
    return mw_poll(run);
}

typedef struct profile_list {
    mw_fm_pairing pairing;
    int32_t *owner_of; /* by group */
    size_t count;
    int32_t *features;
    float *values;
} profile_list;

static void append(profile_list *list, int32_t feature, float value)
{
    list->features[list->count] = feature;
    list->values[list->count++] = value;
}

/* The owner's cells of `row`. Columns that go with nobody count as empty cells of the user's. */
static void add_profile(const mw_fm_coding *coding, int32_t owner, mw_fm_row row,
                        profile_list *list)
{
    for (int32_t g = 0; (size_t)g < coding->groups.count; g++) {
        const mw_fm_row cell = take_cell(coding, g, &row);
        const bool is_context = list->owner_of[g] == MW_MISSING_CODE;
        if ((is_context ? list->pairing.user : list->owner_of[g]) != owner)
            continue;
        for (size_t entry = 0; entry < cell.length && !is_context; entry++)
            append(list, cell.features[entry], mw_fm_value(cell, entry));
        if ((is_context || cell.length == 0) && coding->features.has_mean[g])
            append(list, mw_fm_unseen_feature(coding, (size_t)g), 1);
    }
}

static mw_status save_profiles(mw_run *run, const mw_fm_coding *coding, mw_fm_pairing pairing,
                               const mw_fm_design *rows)
{
    const mw_fm_features *all = &coding->features;
    profile_list list = {pairing};
    int32_t *first_row, *start;
    MW_NEW(run, first_row, all->count);
    MW_NEW(run, list.owner_of, all->n_groups);
    for (int32_t g = 0; (size_t)g < all->n_groups; g++)
        list.owner_of[g] = g == pairing.user || g == pairing.item ? g : MW_MISSING_CODE;
    MW_TRY(claim_columns(run, coding, rows, pairing.item, first_row, list.owner_of));
    MW_TRY(claim_columns(run, coding, rows, pairing.user, first_row, list.owner_of));
    MW_NEW(run, start, all->count + 1);
    for (size_t j = 0, room = 0; j < all->count; start[++j] = (int32_t)list.count) {
        if (all->group[j] != pairing.user && all->group[j] != pairing.item)
            continue;
        const mw_fm_row row = first_row[j] ? mw_fm_row_at(rows, (size_t)first_row[j] - 1)
                                           : (mw_fm_row){0, rows->features};
        if (list.count + row.length + all->n_groups > room) {
            room = 2 * (list.count + row.length + all->n_groups);
            MW_RESIZE(run, list.features, room);
            MW_RESIZE(run, list.values, room);
        }
        add_profile(coding, all->group[j], row, &list);
    }
    MW_TRY(mw_fm_save_integers(run, "profile-starts", start, all->count + 1));
    MW_TRY(mw_fm_save_integers(run, "profile-features", list.features, list.count));
    return mw_add_part(run, &(mw_part){"profile-values", MW_FLOATS, 1, {list.count}, list.values});
}

static mw_status save_seen(mw_run *run, const mw_fm_coding *coding, mw_fm_pairing pairing,
                           const mw_fm_design *rows)
{
    const size_t n_features = coding->features.count;
    int32_t *start, *seen;
    MW_NEW(run, start, n_features + 2);
    int32_t *next = start + 1;
    for (int32_t j = 0; (size_t)j < n_features; j++)
        next[j + 1] =
            next[j] + (coding->features.group[j] == pairing.user ? coding->features.n_rows[j] : 0);
    MW_NEW_UNSET(run, seen, (size_t)next[n_features]);
    for (size_t i = 0; i < rows->n_rows; i++) {
        const mw_fm_row row = mw_fm_row_at(rows, i);
        const int32_t user = feature_in(coding, pairing.user, row);
        const int32_t item = feature_in(coding, pairing.item, row);
        if (user != MW_MISSING_CODE)
            seen[next[user]++] =
                item == MW_MISSING_CODE ? item : item - coding->first[pairing.item];
    }
    MW_TRY(mw_fm_save_integers(run, "seen-starts", start, n_features + 1));
    return mw_hand_over_part(run,
                             &(mw_part){"seen", MW_INT32S, 1, {(size_t)start[n_features]}, seen});
}

mw_status mw_fm_save_catalogue(mw_run *run, const mw_fm_coding *coding, mw_fm_pairing pairing,
                               const mw_fm_design *rows)
{
    if (pairing.user == MW_MISSING_CODE || pairing.item == MW_MISSING_CODE || coding->origins)
        return MW_OK;
    const size_t mark = mw_mark(run);
    MW_TRY(mw_record_role(run, "user", MW_LABELS_OF(coding->groups.text[pairing.user])));
    MW_TRY(mw_record_role(run, "item", MW_LABELS_OF(coding->groups.text[pairing.item])));
    MW_TRY(mw_fm_save_integers(run, "pairing", (const int32_t[]){pairing.user, pairing.item}, 2));
    MW_TRY(save_profiles(run, coding, pairing, rows));
    MW_TRY(save_seen(run, coding, pairing, rows));
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status load_profiles(mw_run *run, size_t n_features, mw_fm_design *profiles)
{
    size_t count = MW_FM_ANY_COUNT;
    int32_t *start;
    *profiles = (mw_fm_design){.n_rows = n_features};
    MW_TRY(mw_fm_load_integers(run, "profile-features", 0, n_features - 1, &count,
                               &profiles->features));
    MW_TRY(mw_fm_load_starts(run, "profile-starts", n_features, count, &start));
    mw_part values = {"profile-values", MW_FLOATS, 1, {count}, NULL};
    MW_TRY(mw_get_part(run, &values));
    profiles->values = (float *)values.values;
    MW_NEW_UNSET(run, profiles->start, n_features + 1);
    for (size_t j = 0; j <= n_features; j++)
        profiles->start[j] = (size_t)start[j];
    return MW_OK;
}

mw_status mw_fm_load_catalogue(mw_run *run, const mw_fm_coding *coding, mw_fm_catalogue *catalogue)
{
    if (!mw_result_find_part(run->fitted, "pairing"))
        return mw_fail(run, MW_BAD_USAGE,
                       "--top needs a model that was fitted to a table with a column of users and "
                       "one of items. Fit one with --user and --item");
    const size_t n_features = coding->features.count;
    int32_t *groups;
    MW_TRY(mw_fm_load_integers(run, "pairing", 0, coding->groups.count - 1, &(size_t){2}, &groups));
    catalogue->pairing = (mw_fm_pairing){groups[0], groups[1]};
    size_t n_seen = MW_FM_ANY_COUNT;
    const size_t last_item = mw_fm_levels_of(coding, (size_t)groups[1]).count - 1;
    MW_TRY(mw_fm_load_integers(run, "seen", MW_MISSING_CODE, last_item, &n_seen, &catalogue->seen));
    MW_TRY(mw_fm_load_starts(run, "seen-starts", n_features, n_seen, &catalogue->seen_start));
    return load_profiles(run, n_features, &catalogue->profiles);
}
