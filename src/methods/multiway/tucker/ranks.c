#include "methods/multiway/tucker/ranks.h"

#include "core/text.h"

enum {
    MOST_COMBINATIONS = 20000,
    SPARE_DIMENSIONS = 8,
    FEWEST_CELLS_TO_COMPRESS = 50000,
    COMPRESSING_ITERATIONS = 8,
    TRIAL_ITERATIONS = 200,
    TRIAL_ITERATIONS_IF_MISSING = 12,
};

/* The choice needs no more than this; the chosen ranks are fitted again. */
static const double TRIAL_TOLERANCE = 1e-7;

/* A mode's components beyond the product of the others' would have nothing to link to. Gives the
 * first such mode, or -1. One that keeps all its levels is not held to this. */
static int oversized_mode(const mw_tensor *tensor, const size_t *ranks)
{
    for (int n = 0; n < tensor->n_modes; n++)
        if (ranks[n] < tensor->extent[n] &&
            ranks[n] > mw_count_cells(ranks, 0, tensor->n_modes) / ranks[n])
            return n;
    return -1;
}

static size_t count_unknowns(const mw_tensor *tensor, const size_t *ranks)
{
    size_t count = mw_count_cells(ranks, 0, tensor->n_modes);
    for (int n = 0; n < tensor->n_modes; n++)
        count += (tensor->extent[n] - ranks[n]) * ranks[n];
    return count;
}

static bool is_supported(const mw_tensor *tensor, const size_t *ranks)
{
    return oversized_mode(tensor, ranks) < 0 &&
           count_unknowns(tensor, ranks) <= tensor->n_cells - tensor->n_missing;
}

static mw_status explain_why_not(mw_run *run, const mw_tensor *tensor, const size_t *ranks)
{
    const int mode = oversized_mode(tensor, ranks);
    if (mode >= 0)
        return mw_fail(run, MW_BAD_DATA,
                       "the model cannot support rank %zu for %s, which is more than the product "
                       "of the other ranks, %zu. Lower it, or raise those",
                       ranks[mode], tensor->modes[mode].name,
                       mw_count_cells(ranks, 0, tensor->n_modes) / ranks[mode]);
    return mw_fail(run, MW_BAD_DATA,
                   "the data cannot support these ranks: the model has %zu unknowns, and only %zu "
                   "cells are observed. Lower --rank",
                   count_unknowns(tensor, ranks), tensor->n_cells - tensor->n_missing);
}

static mw_status read_ranges(mw_run *run, const mw_tensor *tensor, const mw_sizes *asked,
                             size_t *lowest, size_t *counts, unsigned *unreduced)
{
    if (asked->count != 1 && asked->count != tensor->n_modes)
        return mw_fail(run, MW_BAD_USAGE,
                       "--rank gives %d ranks, but the array has %d modes. Give one for each mode, "
                       "with 0 for a mode to leave unreduced, or one for all",
                       asked->count, tensor->n_modes);
    for (int n = 0; n < tensor->n_modes; n++) {
        const mw_range range = asked->range[asked->count == 1 ? 0 : n];
        const size_t extent = tensor->extent[n];
        if (range.from < 0 || (range.from == 0 && range.to > 0))
            return mw_fail(run, MW_BAD_USAGE, "--rank takes 0, or ranks and ranges from 1 up");
        if ((size_t)range.from > extent)
            return mw_fail(run, MW_BAD_DATA,
                           "the array cannot support rank %d for %s, which has %zu level%s. Lower "
                           "--rank",
                           range.from, tensor->modes[n].name, extent, mw_plural(extent));
        *unreduced |= (unsigned)(range.to == 0) << n;
        lowest[n] = range.to == 0 ? extent : (size_t)range.from;
        counts[n] = range.to == 0 ? 1 : MW_MIN((size_t)range.to, extent) - lowest[n] + 1;
    }
    if (*unreduced == mw_all_modes(tensor->n_modes))
        return mw_fail(run, MW_BAD_USAGE,
                       "--rank leaves every mode unreduced. Reduce one at least");
    return MW_OK;
}

mw_status mw_list_tucker_ranks(mw_run *run, const mw_tensor *tensor, const mw_sizes *asked,
                               mw_tucker_ranks *list)
{
    *list = (mw_tucker_ranks){0};
    size_t lowest[MW_MAX_MODES], counts[MW_MAX_MODES], step[MW_MAX_MODES] = {0};
    MW_TRY(read_ranges(run, tensor, asked, lowest, counts, &list->unreduced));
    const size_t n_combinations = mw_count_cells(counts, 0, tensor->n_modes);
    if (n_combinations > MOST_COMBINATIONS)
        return mw_fail(run, MW_BAD_USAGE,
                       "--rank gives %zu combinations of ranks, and %d is the most. Narrow it",
                       n_combinations, MOST_COMBINATIONS);
    MW_NEW(run, list->ranks, n_combinations + 1);
    do {
        size_t *ranks = list->ranks[list->count];
        for (int n = 0; n < tensor->n_modes; n++)
            ranks[n] = lowest[n] + step[n];
        list->count += is_supported(tensor, ranks);
    } while (mw_next_cell(tensor->n_modes, counts, step));
    return list->count > 0 ? MW_OK : explain_why_not(run, tensor, lowest);
}

/* Puts after the list the ranks just past its highest: one more in the modes that have a range, or
 * failing that in all. False if the array supports neither. */
static bool append_next_ranks(const mw_tensor *tensor, const mw_tucker_ranks *list)
{
    size_t *next = list->ranks[list->count];
    for (int in_all = 0; in_all < 2; in_all++) {
        bool has_grown = false;
        for (int n = 0; n < tensor->n_modes; n++) {
            size_t lowest = SIZE_MAX, highest = 0;
            for (size_t i = 0; i < list->count; i++) {
                lowest = MW_MIN(lowest, list->ranks[i][n]);
                highest = MW_MAX(highest, list->ranks[i][n]);
            }
            const bool grows = (in_all || lowest < highest) && highest < tensor->extent[n];
            next[n] = highest + grows;
            has_grown |= grows;
        }
        if (has_grown && is_supported(tensor, next))
            return true;
    }
    return false;
}

/* A model of the core is one of the whole array, with the same loss, and very nearly the best. */
static mw_status compress(mw_run *run, const mw_tucker_ranks *list, size_t count,
                          const mw_cells *whole, mw_shortened *shortened)
{
    size_t ranks[MW_MAX_MODES] = {0};
    for (int n = 0; n < whole->n_modes; n++)
        for (size_t i = 0; i < count; i++)
            ranks[n] = MW_MAX(ranks[n], list->ranks[i][n]);
    MW_TRY(mw_shorten_for_tucker(run, whole, ranks, shortened));
    mw_cells *x = &shortened->cells;
    if (whole->is_missing || mw_size_of_cells(x) < FEWEST_CELLS_TO_COMPRESS)
        return MW_OK;
    for (int n = 0; n < x->n_modes; n++)
        ranks[n] = MW_MIN(ranks[n] + SPARE_DIMENSIONS, x->extent[n]);
    mw_tucker_model model;
    MW_TRY(mw_new_tucker(run, x, ranks, &model));
    MW_TRY(mw_start_tucker_at_random(run, &model));
    MW_TRY(mw_hooi(run, x, &model, &(mw_iteration){.limit = COMPRESSING_ITERATIONS}));
    model.core.total_ss = x->total_ss;
    *x = model.core;
    return MW_OK;
}

typedef struct trial {
    mw_shortened array;
    mw_iteration limits;
    mw_tucker_ranks *list;
    size_t n_done;
} trial;

static mw_status try_ranks(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const trial *t = problem;
    mw_tucker_fit fit;
    const size_t *ranks = t->list->ranks[number];
    /* The highest ranks may be too many to shorten for, where these are not. */
    if (t->array.mode < 0)
        MW_TRY(mw_fit_tucker(run, &t->array.cells, ranks, t->limits, &fit));
    else
        MW_TRY(mw_search_tucker(run, &t->array, ranks, t->limits,
                                mw_hides_gaps(&t->array) ? 1 : SIZE_MAX, &fit));
    *output = (mw_bytes){&fit.starts.outcomes[fit.starts.start].loss, sizeof(double)};
    return MW_OK;
}

static mw_status note_loss(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    (void)run;
    trial *t = state;
    *enough = false;
    t->list->loss[t->n_done++] = *(const double *)output.data;
    for (int n = 0; n < t->array.cells.n_modes; n++)
        if (!mw_has_mode(t->list->unreduced, n))
            t->list->complexity[number] += (double)t->list->ranks[number][n];
    return MW_OK;
}

mw_status mw_choose_tucker_ranks(mw_run *run, const mw_prepared *array, const mw_cells *x,
                                 mw_iteration limits, mw_tucker_ranks *list)
{
    if (list->count == 1)
        return MW_OK;
    MW_NEW(run, list->loss, list->count + 1);
    MW_NEW(run, list->complexity, list->count + 1);
    const size_t mark = mw_mark(run);
    limits.limit =
        MW_MIN(limits.limit, x->is_missing ? TRIAL_ITERATIONS_IF_MISSING : TRIAL_ITERATIONS);
    limits.tolerance = MW_MAX(limits.tolerance, TRIAL_TOLERANCE);
    const size_t count = list->count + append_next_ranks(&array->tensor, list);
    trial t = {.limits = limits, .list = list};
    MW_TRY(compress(run, list, count, x, &t.array));
    const mw_tasks tasks = {.name = "sizes",
                            .count = count,
                            .work = try_ranks,
                            .problem = &t,
                            .one_at_a_time = t.array.cells.is_missing != NULL};
    MW_TRY(mw_run_tasks(run, &tasks, note_loss, &t));
    mw_rewind(run, mark);
    list->count = MW_MIN(list->count, t.n_done);
    const mw_candidates models = {list->count, list->complexity, list->loss,
                                  .next_complexity = list->complexity[list->count],
                                  .next_loss = list->loss[list->count]};
    return mw_choose_model(run, array, &models, &list->hull);
}
