/* An item borrows the recommendation rates of the other item whose a and b are nearest its own
 * (section 3.2). A lender has answers at every rating. */
#include "core/dictionary.h"
#include "core/parallel.h"
#include "core/text.h"
#include "methods/prediction/true_ratings/analysis.h"

#include <math.h>
#include <stdlib.h>

enum { ITEMS_PER_BLOCK = 1024 };

/* The true ratings at both ends of the scale, which put a and b in the same units. */
typedef struct line_ends {
    double bottom, top, n;
    int32_t item;
} line_ends;

typedef struct lending {
    const mw_ratings_analysis *analysis;
    line_ends *lenders; /* by `bottom` */
    size_t count;
} lending;

static line_ends ends_of(const mw_ratings_analysis *analysis, size_t item)
{
    const mw_item_fit *fit = &analysis->fits[item];
    const double rise = fit->line.b * (double)analysis->reviews.scale.top;
    return (line_ends){fit->line.a, fit->line.a + rise, fit->n, (int32_t)item};
}

static bool can_lend(const mw_reviews *reviews, size_t item)
{
    for (size_t r = 0; r < reviews->answered.n_columns; r++)
        if (mw_row(reviews->answered, item)[r] == 0)
            return false;
    return reviews->answered.n_rows > 0;
}

/* Of equal lines, that of more reviews comes first. */
static int compare_ends(const void *first, const void *second)
{
    const line_ends *a = first, *b = second;
    if (a->bottom != b->bottom)
        return a->bottom < b->bottom ? -1 : 1;
    if (a->top != b->top)
        return a->top < b->top ? -1 : 1;
    return a->n != b->n ? (a->n > b->n ? -1 : 1) : a->item - b->item;
}

static size_t count_below(const lending *job, double bottom)
{
    size_t low = 0, high = job->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (job->lenders[middle].bottom < bottom)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Walks up and then down the list, for as long as `bottom` alone leaves room for a nearer one. */
static int32_t nearest_lender(const lending *job, line_ends own)
{
    const ptrdiff_t start = (ptrdiff_t)count_below(job, own.bottom);
    int32_t nearest = MW_MISSING_CODE;
    double least = INFINITY;
    for (ptrdiff_t step = 1; step >= -1; step -= 2)
        for (ptrdiff_t at = start - (step < 0); at >= 0 && at < (ptrdiff_t)job->count; at += step) {
            const line_ends *other = &job->lenders[at];
            const double gap = other->bottom - own.bottom, top_gap = other->top - own.top;
            if (gap * gap >= least)
                break;
            if (other->item != own.item && gap * gap + top_gap * top_gap < least) {
                least = gap * gap + top_gap * top_gap;
                nearest = other->item;
            }
        }
    return nearest;
}

static mw_status match_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const lending *job = argument;
    for (size_t item = begin; item < end; item++)
        job->analysis->lenders[item] = nearest_lender(job, ends_of(job->analysis, item));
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
            job.lenders[job.count++] = ends_of(analysis, item);
    if (job.count == 0 || reviews->items.count == 1)
        return MW_OK;
    qsort(job.lenders, job.count, sizeof *job.lenders, compare_ends);
    MW_NEW_UNSET(run, analysis->lenders, reviews->items.count);
    return mw_parallel_for(run, reviews->items.count, ITEMS_PER_BLOCK, match_items, &job);
}
