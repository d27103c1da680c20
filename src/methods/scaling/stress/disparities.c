#include "methods/scaling/stress/disparities.h"

#include "core/parallel.h"

#include <string.h>

static bool sorts_ties(const mw_scaling *s)
{
    return s->level == MW_ORDINAL && s->ties_approach == MW_PRIMARY_TIES && s->n_ties > 0;
}

mw_status mw_allocate_shepard(mw_run *run, const mw_scaling *s, mw_shepard *shepard)
{
    *shepard = (mw_shepard){.scaling = s};
    MW_NEW_UNSET(run, shepard->distances, s->n_cells);
    MW_NEW_UNSET(run, shepard->disparities, s->n_cells);
    if (s->level == MW_ORDINAL)
        MW_TRY(mw_allocate_monotone(run, s->n_cells, &shepard->room));
    if (!sorts_ties(s))
        return MW_OK;
    MW_NEW_UNSET(run, shepard->order, s->n_cells);
    MW_NEW_UNSET(run, shepard->spare, s->n_cells);
    if (s->weights) {
        MW_NEW_UNSET(run, shepard->sorted_weights, s->n_cells);
        memcpy(shepard->sorted_weights, s->weights, s->n_cells * sizeof *s->weights);
    }
    return MW_OK;
}

static void sort_range(const double *values, mw_tie range, mw_keyed *order, mw_keyed *spare)
{
    for (size_t cell = range.begin; cell < range.end; cell++)
        order[cell - range.begin] = (mw_keyed){values[cell], cell};
    mw_sort_keyed(order, range.end - range.begin, spare);
}

static mw_status sort_within_ties(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_shepard *shepard = argument;
    const mw_scaling *s = shepard->scaling;
    mw_keyed *order = shepard->order + s->ties[begin].begin;
    for (const mw_tie *tie = s->ties + begin; tie < s->ties + end; tie++) {
        sort_range(shepard->distances, *tie, order, shepard->spare + s->ties[begin].begin);
        for (size_t cell = tie->begin; cell < tie->end; cell++)
            shepard->disparities[cell] = order[cell - tie->begin].key;
        for (size_t cell = tie->begin; s->weights && cell < tie->end; cell++)
            shepard->sorted_weights[cell] = s->weights[order[cell - tie->begin].index];
    }
    return MW_OK;
}

/* Only a sorted tie's two ends can have been pooled, so its order need not be remembered. */
static mw_status clamp_within_ties(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_shepard *shepard = argument;
    const mw_scaling *s = shepard->scaling;
    double *disparities = shepard->disparities;
    for (const mw_tie *tie = s->ties + begin; tie < s->ties + end; tie++) {
        const double low = disparities[tie->begin], high = disparities[tie->end - 1];
        for (size_t cell = tie->begin; cell < tie->end; cell++) {
            const double raised = MW_MAX(shepard->distances[cell], low);
            disparities[cell] = MW_MIN(raised, high);
        }
    }
    return MW_OK;
}

static mw_status average_within_ties(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_shepard *shepard = argument;
    const mw_scaling *s = shepard->scaling;
    for (const mw_tie *tie = s->ties + begin; tie < s->ties + end; tie++) {
        double sum = 0, weight = 0;
        for (size_t cell = tie->begin; cell < tie->end; cell++) {
            sum += mw_cell_weight(s, cell) * shepard->distances[cell];
            weight += mw_cell_weight(s, cell);
        }
        for (size_t cell = tie->begin; cell < tie->end; cell++)
            shepard->disparities[cell] = sum / weight;
    }
    return MW_OK;
}

static mw_status copy_distances(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_shepard *shepard = argument;
    memcpy(shepard->disparities + begin, shepard->distances + begin,
           (end - begin) * sizeof *shepard->distances);
    return MW_OK;
}

static mw_status fit_ordinal(mw_run *run, mw_shepard *shepard)
{
    const mw_scaling *s = shepard->scaling;
    if (s->n_ties == 0)
        return mw_fit_monotone(run, shepard->distances, s->weights, s->n_cells, shepard->room,
                               shepard->disparities);
    const size_t block = 1 + s->n_ties * MW_CELL_BLOCK / s->n_cells;
    const bool sorts = sorts_ties(s);
    MW_TRY(mw_parallel_for(run, s->n_cells, MW_CELL_BLOCK, copy_distances, shepard));
    MW_TRY(mw_parallel_for(run, s->n_ties, block, sorts ? sort_within_ties : average_within_ties,
                           shepard));
    MW_TRY(mw_fit_monotone(run, shepard->disparities, sorts ? shepard->sorted_weights : s->weights,
                           s->n_cells, shepard->room, shepard->disparities));
    return sorts ? mw_parallel_for(run, s->n_ties, block, clamp_within_ties, shepard) : MW_OK;
}

/* The regression of the distances, y, on the scaled dissimilarities, x. */
typedef struct line {
    mw_shepard *shepard;
    double intercept;
} line;

enum { WEIGHT, SUM_X, SUM_Y, SUM_XX, SUM_XY, N_LINE_SUMS };

static mw_status sum_for_line(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const mw_shepard *shepard = ((const line *)argument)->shepard;
    const mw_scaling *s = shepard->scaling;
    double own[N_LINE_SUMS] = {0};
    for (size_t cell = begin; cell < end; cell++) {
        const double x = (s->proximities[cell] - s->origin) / s->span;
        const double y = shepard->distances[cell], weight = mw_cell_weight(s, cell);
        own[WEIGHT] += weight;
        own[SUM_X] += weight * x;
        own[SUM_Y] += weight * y;
        own[SUM_XX] += weight * x * x;
        own[SUM_XY] += weight * x * y;
    }
    memcpy(sums, own, sizeof own);
    return MW_OK;
}

static mw_status follow_line(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const line *fit = argument;
    const mw_scaling *s = fit->shepard->scaling;
    for (size_t cell = begin; cell < end; cell++)
        fit->shepard->disparities[cell] =
            fit->intercept + fit->shepard->slope * ((s->proximities[cell] - s->origin) / s->span);
    return MW_OK;
}

static mw_status fit_line(mw_run *run, mw_shepard *shepard)
{
    const mw_scaling *s = shepard->scaling;
    line fit = {.shepard = shepard};
    double sums[N_LINE_SUMS];
    MW_TRY(mw_parallel_sum(run, s->n_cells, MW_CELL_BLOCK, sum_for_line, &fit, N_LINE_SUMS, sums));
    const double mean_x = s->level == MW_INTERVAL ? sums[SUM_X] / sums[WEIGHT] : 0;
    const double mean_y = s->level == MW_INTERVAL ? sums[SUM_Y] / sums[WEIGHT] : 0;
    shepard->slope =
        fmax((sums[SUM_XY] - mean_x * sums[SUM_Y]) / (sums[SUM_XX] - mean_x * sums[SUM_X]), 0);
    fit.intercept = mean_y - shepard->slope * mean_x;
    return mw_parallel_for(run, s->n_cells, MW_CELL_BLOCK, follow_line, &fit);
}

mw_status mw_fit_disparities(mw_run *run, mw_shepard *shepard)
{
    return (shepard->scaling->level == MW_ORDINAL ? fit_ordinal : fit_line)(run, shepard);
}

mw_status mw_find_alienation(mw_run *run, const mw_shepard *shepard, double *alienation)
{
    const mw_scaling *s = shepard->scaling;
    const size_t mark = mw_mark(run);
    mw_keyed *images, *order, *spare;
    MW_NEW_UNSET(run, images, s->n_cells);
    MW_NEW_UNSET(run, order, s->n_cells);
    MW_NEW_UNSET(run, spare, s->n_cells);
    sort_range(shepard->distances, (mw_tie){0, s->n_cells}, images, spare);
    double total = 0, departure = 0;
    for (size_t cell = 0, next_tie = 0; cell < s->n_cells;) {
        const mw_tie tie = mw_tie_at(s, cell, &next_tie);
        for (sort_range(shepard->distances, tie, order, spare); cell < tie.end; cell++) {
            const double distance = order[cell - tie.begin].key;
            total += distance * distance;
            departure += (distance - images[cell].key) * (distance - images[cell].key);
        }
    }
    const double one_less_mu = departure / (2 * total);
    *alienation = sqrt(one_less_mu * (2 - one_less_mu));
    mw_rewind(run, mark);
    return MW_OK;
}
