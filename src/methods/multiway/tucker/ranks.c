#include "methods/multiway/tucker/ranks.h"

#include "core/text.h"

enum { MOST_COMBINATIONS = 20000 };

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

bool mw_append_next_ranks(const mw_tensor *tensor, const mw_tucker_ranks *list)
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
