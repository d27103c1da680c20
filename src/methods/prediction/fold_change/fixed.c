#include "methods/prediction/fold_change/fixed.h"

#include "core/parallel.h"
#include "numeric/order.h"

static mw_status rank_cases(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_fc_ranks *ranks = argument;
    const mw_fc_search *search = ranks->search;
    const size_t n_genes = search->profiles->genes.count, n_cases = mw_fc_count_cases(search);
    mw_keyed *sorted;
    MW_NEW_UNSET(run, sorted, 2 * n_genes);
    for (size_t s = begin; s < end; s++) {
        for (size_t j = 0; j < n_genes; j++)
            sorted[j] =
                (mw_keyed){mw_number_at(&search->profiles->levels[j], (size_t)search->rows[s]), j};
        mw_sort_keyed(sorted, n_genes, sorted + n_genes);
        for (size_t r = 0, n_below = 0, n_below_multiple = 0; r < n_genes; r++) {
            const double multiple =
                mw_fc_multiple(search->profiles, ranks->threshold, sorted[r].key);
            n_below = sorted[n_below].key < sorted[r].key ? r : n_below;
            while (n_below_multiple < n_genes && sorted[n_below_multiple].key < multiple)
                n_below_multiple++;
            const size_t j = sorted[r].index;
            const size_t at = (j / MW_FC_TILE * n_cases + s) * MW_FC_TILE + j % MW_FC_TILE;
            ranks->numerators[at] = (int16_t)(INT16_MIN + (int)n_below);
            ranks->denominators[at] = (int16_t)(INT16_MIN + (int)n_below_multiple);
        }
    }
    return MW_OK;
}

static mw_status scan_numerators(mw_run *run, void *argument, size_t tile, size_t end)
{
    (void)end;
    const mw_fc_ranks *ranks = argument;
    mw_fc_leaders *leaders = mw_fc_begin_block(run, ranks->search, tile * MW_FC_TILE);
    for (size_t other = 0; other < ranks->n_tiles; other++) {
        MW_TRY(mw_poll(run));
        MW_DISPATCH(run, mw_fc_scan_tiles)(ranks, tile, other, leaders);
    }
    return MW_OK;
}

mw_status mw_fc_scan_fixed(mw_run *run, const mw_fc_search *search, double threshold)
{
    const size_t n_genes = search->profiles->genes.count, n_cases = mw_fc_count_cases(search);
    const size_t mark = mw_mark(run);
    mw_fc_ranks ranks = {search, threshold, mw_count_blocks(n_genes, MW_FC_TILE)};
    MW_NEW(run, ranks.numerators, ranks.n_tiles * n_cases * MW_FC_TILE);
    MW_NEW(run, ranks.denominators, ranks.n_tiles * n_cases * MW_FC_TILE);
    MW_TRY(mw_parallel_for(run, n_cases, 4 + 4096 / n_genes, rank_cases, &ranks));
    MW_TRY(mw_parallel_for(run, ranks.n_tiles, 1, scan_numerators, &ranks));
    mw_rewind(run, mark);
    return MW_OK;
}
