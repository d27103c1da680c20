/* Ranks the unseen items for each user. A pair's score is the user's own, plus the item's own, plus
 * the product of their sums of factors; so the mean over all draws is one matrix product. */
#include "core/parallel.h"
#include "core/result.h"
#include "methods/prediction/fm/catalogue.h"
#include "numeric/linalg.h"

#include <math.h>
#include <stdlib.h>

enum { USERS_PER_BLOCK = 64 };

typedef struct candidate {
    double score;
    int32_t item;
} candidate;

typedef struct ranking {
    const mw_fm_coding *coding;
    const mw_fm_draws *draws;
    const mw_fm_catalogue *catalogue;
    const int32_t *users; /* their features */
    mw_matrix items;      /* a row of every draw's sums for each */
    double *item_scores;
    size_t n_wanted;
    candidate *best; /* `n_wanted` for each user; a score of -infinity fills a short list */
} ranking;

/* Returns the profile's mean score without the bias, and lays its sums out draw after draw. */
static double describe(mw_run *run, const ranking *self, size_t feature, double *sums)
{
    const mw_fm_design profile = mw_fm_slice(&self->catalogue->profiles, feature, feature + 1);
    double total = 0;
    for (size_t d = 0; d < self->draws->count; d++) {
        mw_fm_model model = mw_fm_draw_at(self->draws, d);
        model.bias = 0;
        float score, sum[MW_FM_MAX_RANK];
        MW_DISPATCH(run, mw_fm_score)(&model, &profile, &score, sum);
        total += score;
        for (size_t f = 0; f < model.rank; f++)
            *sums++ = sum[f];
    }
    return total / (double)self->draws->count;
}

/* An item's own score takes the bias. One that no training row had is never offered. */
static mw_status describe_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    const ranking *self = argument;
    const size_t first = (size_t)self->coding->first[self->catalogue->pairing.item];
    double bias = 0;
    for (size_t d = 0; d < self->draws->count; d++)
        bias += self->draws->biases[d] / (double)self->draws->count;
    for (size_t i = begin; i < end; i++)
        self->item_scores[i] = self->coding->features.n_rows[first + i] > 0
                                   ? bias + describe(run, self, first + i, mw_row(self->items, i))
                                   : -INFINITY;
    return MW_OK;
}

static int best_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score) : a->item - b->item;
}

/* Gathers what beats the bar, and whenever `room` (for twice `n_wanted`) is full, raises the bar.
 */
static void select_best(const double *scores, size_t n_items, size_t n_wanted, candidate *room,
                        candidate *best)
{
    double bar = -INFINITY;
    size_t count = 0;
    for (size_t i = 0; i < n_items; i++) {
        if (scores[i] > bar)
            room[count++] = (candidate){scores[i], (int32_t)i};
        if (count == 2 * n_wanted) {
            qsort(room, count, sizeof *room, best_first);
            count = n_wanted;
            bar = room[count - 1].score;
        }
    }
    qsort(room, count, sizeof *room, best_first);
    for (size_t k = 0; k < n_wanted; k++)
        best[k] = k < count ? room[k] : (candidate){-INFINITY, 0};
}

static mw_status rank_for_users(mw_run *run, void *argument, size_t begin, size_t end)
{
    const ranking *self = argument;
    const mw_fm_catalogue *catalogue = self->catalogue;
    const size_t n_items = self->items.n_rows;
    mw_matrix users, scores;
    candidate *room;
    MW_TRY(mw_scratch_matrix(run, end - begin, self->items.n_columns, &users));
    MW_TRY(mw_scratch_matrix(run, end - begin, n_items, &scores));
    MW_NEW(run, room, 2 * self->n_wanted);
    for (size_t u = 0; u < users.n_rows; u++) {
        const int32_t user = self->users[begin + u];
        const double own = describe(run, self, (size_t)user, mw_row(users, u));
        for (size_t i = 0; i < n_items; i++)
            mw_row(scores, u)[i] = own + self->item_scores[i];
        for (int32_t k = catalogue->seen_start[user]; k < catalogue->seen_start[user + 1]; k++)
            if (catalogue->seen[k] != MW_MISSING_CODE)
                mw_row(scores, u)[catalogue->seen[k]] = -INFINITY;
    }
    if (users.n_columns > 0)
        mw_multiply_add(MW_A_BT, 1 / (double)self->draws->count, users, self->items, 1, scores);
    for (size_t u = 0; u < users.n_rows; u++)
        select_best(mw_row(scores, u), n_items, self->n_wanted, room,
                    self->best + (begin + u) * self->n_wanted);
    return MW_OK;
}

static mw_status add_table(mw_run *run, const ranking *self, const mw_fm_target *target,
                           mw_labels users, mw_labels items)
{
    const size_t most = users.count * self->n_wanted;
    int32_t *user, *rank, *item;
    double *score;
    MW_NEW(run, user, most);
    MW_NEW(run, rank, most);
    MW_NEW(run, item, most);
    MW_NEW(run, score, most);
    size_t count = 0;
    for (size_t k = 0; k < most; k++) {
        if (self->best[k].score == -INFINITY)
            continue;
        user[count] = (int32_t)(k / self->n_wanted);
        rank[count] = (int32_t)(k % self->n_wanted);
        item[count] = self->best[k].item;
        score[count++] = mw_fm_expect(target, self->best[k].score);
    }
    MW_TRY(mw_begin_table(run, "top", count));
    MW_TRY(mw_add_text_column(run, "user", user, users));
    MW_TRY(mw_add_integer_column(run, "rank", rank, 1));
    MW_TRY(mw_add_text_column(run, "item", item, items));
    return mw_add_column(run, "score", score, 1);
}

mw_status mw_fm_add_top(mw_run *run, const mw_fm_coding *coding, const mw_fm_target *target,
                        const mw_fm_draws *draws, const mw_fm_catalogue *catalogue, mw_labels users,
                        size_t n_wanted)
{
    const mw_labels items = mw_fm_levels_of(coding, (size_t)catalogue->pairing.item);
    int32_t *features;
    MW_TRY(mw_fm_find_features(run, coding, (size_t)catalogue->pairing.user, users, &features));
    ranking self = {coding, draws, catalogue, features,
                    .n_wanted = MW_MAX(1, MW_MIN(n_wanted, items.count))};
    MW_TRY(mw_scratch_matrix(run, items.count, draws->count * draws->rank, &self.items));
    MW_NEW(run, self.item_scores, items.count);
    MW_NEW(run, self.best, mw_times(users.count, self.n_wanted));
    MW_TRY(mw_parallel_for(run, items.count, 256, describe_items, &self));
    MW_TRY(mw_parallel_for(run, users.count, USERS_PER_BLOCK, rank_for_users, &self));
    MW_TRY(add_table(run, &self, target, users, items));
    return mw_add_finding(
        run, "The table top lists up to %zu unseen item%s for each of %zu user%s, best first.",
        self.n_wanted, mw_plural(self.n_wanted), users.count, mw_plural(users.count));
}
