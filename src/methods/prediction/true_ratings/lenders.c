/* An item borrows the recommendation rates of the other item whose a and b are nearest its own
 * (section 3.2). A lender has answers at every rating. */
#include "core/dictionary.h"
#include "core/parallel.h"
#include "core/text.h"
#include "methods/prediction/true_ratings/analysis.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { ITEMS_PER_BLOCK = 1024 };

/* An item as a point: its true ratings at both ends of the scale, which are in the same units. */
typedef struct point {
    double at[2];
    int32_t item;
    double low[2], high[2]; /* bounds of the branch of which it is the middle */
} point;

typedef struct lending {
    const mw_ratings_analysis *analysis;
    point *lenders; /* a k-d tree: the middle of each stretch divides it */
    size_t count;
} lending;

static point point_of(const mw_ratings_analysis *analysis, size_t item)
{
    const mw_item_fit *fit = &analysis->fits[item];
    const double rise = fit->line.b * (double)analysis->reviews.scale.top;
    return (point){{fit->line.a, fit->line.a + rise}, (int32_t)item};
}

static bool can_lend(const mw_reviews *reviews, size_t item)
{
    for (size_t r = 0; r < reviews->answered.n_columns; r++)
        if (mw_row(reviews->answered, item)[r] == 0)
            return false;
    return reviews->answered.n_rows > 0;
}

static int compare_on_axis(const void *first, const void *second, void *axis)
{
    const point *a = first, *b = second;
    const double gap = a->at[*(int *)axis] - b->at[*(int *)axis];
    return gap < 0 ? -1 : gap > 0 ? 1 : a->item - b->item;
}

static void grow_tree(point *points, size_t count, int axis)
{
    if (count == 0)
        return;
    qsort_r(points, count, sizeof *points, compare_on_axis, &axis);
    point *middle = points + count / 2;
    for (int side = 0; side < 2; side++)
        gsl_stats_minmax(&middle->low[side], &middle->high[side], &points->at[side],
                         sizeof *points / sizeof(double), count);
    grow_tree(points, count / 2, 1 - axis);
    grow_tree(middle + 1, (count - 1) / 2, 1 - axis);
}

static double distance_to_box(const double at[2], const double low[2], const double high[2])
{
    double squares = 0;
    for (int side = 0; side < 2; side++) {
        const double gap = at[side] - MW_MIN(MW_MAX(at[side], low[side]), high[side]);
        squares += gap * gap;
    }
    return squares;
}

typedef struct search {
    point own;
    double least;
    int32_t nearest;
} search;

static void search_tree(const point *points, size_t count, int axis, search *s)
{
    const point *middle = points + count / 2;
    if (count == 0 || distance_to_box(s->own.at, middle->low, middle->high) >= s->least)
        return;
    const double distance = distance_to_box(s->own.at, middle->at, middle->at);
    if (middle->item != s->own.item && distance < s->least) {
        s->least = distance;
        s->nearest = middle->item;
    }
    const point *const halves[] = {points, middle + 1};
    const size_t sizes[] = {count / 2, (count - 1) / 2};
    const int nearer = s->own.at[axis] > middle->at[axis];
    search_tree(halves[nearer], sizes[nearer], 1 - axis, s);
    search_tree(halves[1 - nearer], sizes[1 - nearer], 1 - axis, s);
}

static mw_status match_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const lending *job = argument;
    for (size_t item = begin; item < end; item++) {
        search s = {point_of(job->analysis, item), INFINITY, MW_MISSING_CODE};
        search_tree(job->lenders, job->count, 0, &s);
        job->analysis->lenders[item] = s.nearest;
    }
    return MW_OK;
}

static mw_status find_named_lender(mw_run *run, const mw_reviews *reviews, const char *name,
                                   size_t *lender)
{
    int32_t *place;
    char hint[MW_HINT_SIZE];
    MW_TRY(mw_match_labels(run, (mw_labels){1, &name}, reviews->items, &place));
    if (*place == MW_MISSING_CODE)
        return mw_fail(run, MW_BAD_USAGE, "--borrow: there is no item \"%.100s\". %s", name,
                       mw_suggest(name, reviews->items, hint));
    *lender = (size_t)*place;
    return can_lend(reviews, *lender)
               ? MW_OK
               : mw_fail(run, MW_BAD_DATA,
                         "--borrow: \"%.100s\" lacks answers on recommending at some ratings. Name "
                         "another item, or check --recommended",
                         name);
}

mw_status mw_find_lenders(mw_run *run, mw_ratings_analysis *analysis)
{
    const mw_reviews *reviews = &analysis->reviews;
    size_t first = 0, end = reviews->answered.n_rows;
    if (analysis->options->borrow) {
        MW_TRY(find_named_lender(run, reviews, analysis->options->borrow, &first));
        end = first + 1;
    }
    lending job = {.analysis = analysis};
    MW_NEW_UNSET(run, job.lenders, end - first);
    for (size_t item = first; item < end; item++)
        if (can_lend(reviews, item))
            job.lenders[job.count++] = point_of(analysis, item);
    if (job.count == 0 || reviews->items.count == 1)
        return MW_OK;
    grow_tree(job.lenders, job.count, 0);
    MW_NEW_UNSET(run, analysis->lenders, reviews->items.count);
    return mw_parallel_for(run, reviews->items.count, ITEMS_PER_BLOCK, match_items, &job);
}
