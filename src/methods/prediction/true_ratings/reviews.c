/* From rows of reviews, or of their counts, to each item's counts. */
#include "core/column_lists.h"
#include "core/likely_names.h"
#include "core/memory.h"
#include "core/result.h"
#include "methods/prediction/true_ratings/analysis.h"

#include <math.h>

/* Resampling draws counts as unsigned integers. */
static const double most_reviews = 4e9;

mw_status mw_read_posted(mw_run *run, const mw_data *data, const char *recommended, mw_frame *frame,
                         mw_column *posted)
{
    const mw_frame_rules rules = {.no_variables_needed = true,
                                  .no_automatic_id = !run->fitted,
                                  .no_labels = !run->fitted,
                                  .own_roles = {{"recommended", recommended}},
                                  .expected = &(const mw_labels){0}};
    MW_TRY(mw_read_frame(run, data, &rules, frame));
    if (!frame->target)
        return mw_fail(run, MW_BAD_DATA, "%s has no column of ratings. Name it with --target",
                       mw_source_name(data));
    return mw_column_as_numbers(run, frame->data, frame->target, posted);
}

/* The column that --recommended names, or else one that is so called. */
static mw_status find_recommendations(mw_run *run, const mw_data *data,
                                      const mw_true_ratings_options *options, const char **name)
{
    const mw_data *table;
    const mw_column *column;
    mw_column_list dropped;
    *name = options->recommended;
    MW_TRY(mw_as_table(run, data, &table));
    MW_TRY(mw_look_up_column(run, table, "recommended", &column));
    MW_TRY(mw_find_columns(run, table, "drop", options->common.drop, &dropped));
    if (!*name && column && !mw_lists_column(dropped, column) &&
        !mw_same_ignoring_case(column->name, options->common.target))
        *name = column->name;
    return MW_OK;
}

/* A table of counts that was read as single reviews would give every item one of each rating. */
static mw_status refuse_unclaimed_counts(mw_run *run, const mw_frame *frame)
{
    for (size_t j = 0; !frame->weights && j < frame->unused.count; j++) {
        const char *name = frame->unused.column[j]->name;
        if (frame->unused.column[j]->numbers && mw_is_named_like_count(name))
            return mw_fail(run, MW_BAD_USAGE,
                           "%s: the column \"%s\" seems to count reviews. Use it with --weights "
                           "%s, or leave it out with --drop %s",
                           mw_source_name(frame->data), name, name, name);
    }
    return MW_OK;
}

static double weight_of(const mw_frame *frame, size_t row)
{
    return frame->weights ? frame->weights[row] : 1;
}

/* Numbers the items that have a review. A row that holds none gets MW_MISSING_CODE. */
static mw_status number_items(mw_run *run, const mw_frame *frame, const int32_t *ratings,
                              mw_labels *items, int32_t **item_of_row)
{
    mw_factor groups = {.levels = MW_LABELS_OF("all")};
    if (frame->group)
        MW_TRY(mw_column_as_factor(run, frame->data, frame->group, &groups));
    int32_t *place; /* from 1 */
    const char **names;
    MW_NEW(run, place, groups.levels.count);
    MW_NEW(run, names, groups.levels.count);
    MW_NEW_UNSET(run, *item_of_row, frame->n_rows);
    size_t count = 0, n_unrated = 0;
    for (size_t i = 0; i < frame->n_rows; i++) {
        const int32_t group = frame->group ? groups.codes[i] : 0;
        (*item_of_row)[i] = MW_MISSING_CODE;
        n_unrated += ratings[i] == MW_MISSING_CODE;
        if (ratings[i] == MW_MISSING_CODE || weight_of(frame, i) == 0)
            continue;
        if (group == MW_MISSING_CODE)
            return mw_fail_at_cell(run, frame->data, frame->group, i,
                                   "names no item. Fill it in, or remove the row");
        if (place[group] == 0) {
            names[count++] = groups.levels.text[group];
            place[group] = (int32_t)count;
        }
        (*item_of_row)[i] = place[group] - 1;
    }
    *items = (mw_labels){count, names};
    if (count == 0)
        return mw_fail(run, MW_BAD_DATA, "%s holds no rating in \"%.100s\". Check --target",
                       mw_source_name(frame->data), frame->target->name);
    if (n_unrated > 0)
        MW_TRY(
            mw_warn(run, "Left out %zu row%s without a rating.", n_unrated, mw_plural(n_unrated)));
    const size_t n_empty = groups.levels.count - count;
    return n_empty
               ? mw_warn(run, "Left out %zu item%s without a review.", n_empty, mw_plural(n_empty))
               : MW_OK;
}

static mw_status check_counts(mw_run *run, const mw_frame *frame)
{
    const mw_column *column;
    MW_TRY(mw_find_column(run, frame->data, "weights", run->common->weights, &column));
    double total = 0;
    for (size_t i = 0; i < frame->n_rows; i++) {
        total += frame->weights[i];
        if (frame->weights[i] != floor(frame->weights[i]) || total > most_reviews)
            return mw_fail_at_cell(run, frame->data, column, i,
                                   "cannot be a number of reviews. Give whole counts, not shares, "
                                   "and no more than %g in all",
                                   most_reviews);
    }
    return MW_OK;
}

/* A column of yes and no, or of 1 and 0, speaks for all of a row's reviews. Any other counts them.
 */
static mw_status count_recommendations(mw_run *run, const mw_frame *frame, const char *name,
                                       const int32_t *items, const int32_t *ratings,
                                       mw_reviews *reviews)
{
    const mw_column *column;
    mw_column said;
    MW_TRY(mw_find_column(run, frame->data, "recommended", name, &column));
    mw_column cells = *column;
    if (frame->weights && cells.numbers)
        cells.doubt = NULL; /* a count of 99 is no code, and its row's weight checks it */
    MW_TRY(mw_parse_column(run, frame->data, &cells, true, &said));
    bool is_binary = true, is_empty = true;
    for (size_t i = 0; i < frame->n_rows; i++) {
        const double number = mw_number_at(&said, i);
        is_binary &= isnan(number) || number == 0 || number == 1;
        is_empty &= isnan(number) || items[i] == MW_MISSING_CODE;
    }
    if (is_empty)
        return MW_OK;
    const mw_matrix counts = reviews->counts;
    MW_TRY(mw_scratch_matrix(run, counts.n_rows, counts.n_columns, &reviews->answered));
    MW_TRY(mw_scratch_matrix(run, counts.n_rows, counts.n_columns, &reviews->recommended));
    for (size_t i = 0; i < frame->n_rows; i++) {
        const double weight = weight_of(frame, i);
        const double yes = mw_number_at(&said, i) * (is_binary ? weight : 1);
        if (items[i] == MW_MISSING_CODE || isnan(yes))
            continue;
        if (yes < 0 || yes > weight)
            return mw_fail_at_cell(run, frame->data, column, i,
                                   "cannot be the number of recommendations among %g review%s. "
                                   "Give yes or no, or a count that is at most the row's --weights",
                                   weight, weight == 1 ? "" : "s");
        mw_row(reviews->answered, (size_t)items[i])[ratings[i]] += weight;
        mw_row(reviews->recommended, (size_t)items[i])[ratings[i]] += yes;
    }
    return MW_OK;
}

mw_status mw_read_reviews(mw_run *run, const mw_data *data, const mw_true_ratings_options *options,
                          mw_reviews *reviews)
{
    mw_frame frame;
    mw_column posted;
    const char *recommended;
    int32_t *ratings, *items;
    *reviews = (mw_reviews){0};
    MW_TRY(find_recommendations(run, data, options, &recommended));
    MW_TRY(mw_read_posted(run, data, recommended, &frame, &posted));
    MW_TRY(frame.weights ? check_counts(run, &frame) : refuse_unclaimed_counts(run, &frame));
    MW_TRY(mw_choose_star_scale(run, frame.data, &posted, options, &reviews->scale));
    MW_TRY(mw_place_on_scale(run, frame.data, &posted, &reviews->scale, &ratings));
    MW_TRY(number_items(run, &frame, ratings, &reviews->items, &items));

    const size_t n_items = reviews->items.count, n_ratings = reviews->scale.top + 1;
    MW_TRY(mw_check_memory(run, 200.0 * (double)(n_items * n_ratings), "%zu items on %zu points",
                           n_items, n_ratings));
    MW_TRY(mw_scratch_matrix(run, n_items, n_ratings, &reviews->counts));
    for (size_t i = 0; i < frame.n_rows; i++)
        if (items[i] != MW_MISSING_CODE)
            mw_row(reviews->counts, (size_t)items[i])[ratings[i]] += weight_of(&frame, i);
    if (recommended)
        MW_TRY(count_recommendations(run, &frame, recommended, items, ratings, reviews));
    mw_release(run, items);
    mw_release(run, ratings);
    return MW_OK;
}
