#include "methods/prediction/fold_change/thresholds.h"

#include "core/parallel.h"
#include "methods/prediction/fold_change/walk.h"
#include "numeric/bits.h"

#include <math.h>

/* Batcher's odd-even merge sort. Returns the number of exchanges; `exchanges` may be NULL. */
static size_t list_exchanges(size_t count, uint16_t (*exchanges)[2])
{
    size_t n_exchanges = 0;
    for (size_t sorted = 1; sorted < count; sorted *= 2)
        for (size_t gap = sorted; gap >= 1; gap /= 2)
            for (size_t first = gap % sorted; first + gap < count; first += 2 * gap)
                for (size_t i = first; i < MW_MIN(first + gap, count - gap); i++) {
                    if ((i ^ (i + gap)) >= 2 * sorted)
                        continue;
                    if (exchanges) {
                        exchanges[n_exchanges][0] = (uint16_t)i;
                        exchanges[n_exchanges][1] = (uint16_t)(i + gap);
                    }
                    n_exchanges++;
                }
    return n_exchanges;
}

static mw_status take_logarithms(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_fc_ratios *ratios = argument;
    const mw_fc_search *search = ratios->search;
    const size_t n_cases = mw_fc_count_cases(search);
    for (size_t j = begin; j < end; j++)
        for (size_t s = 0; s < n_cases; s++) {
            const double x = mw_number_at(&search->profiles->levels[j], (size_t)search->rows[s]);
            mw_fc_log_tile *tile = &ratios->tiles[j / MW_FC_RATIO_TILE * n_cases + s];
            tile->logs[j % MW_FC_RATIO_TILE] = x == 0 ? 0 : (int32_t)lrint(0x1p15 * log2(fabs(x)));
            tile->signs[j % MW_FC_RATIO_TILE] = (x > 0) - (x < 0);
        }
    return MW_OK;
}

static mw_status scan_pairs(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_fc_ratios *ratios = argument;
    const size_t n_genes = ratios->search->profiles->genes.count;
    mw_fc_walker walker;
    int32_t *keys;
    MW_TRY(mw_fc_new_walker(run, mw_fc_begin_block(run, ratios->search, begin), &walker));
    MW_NEW_UNSET(run, keys, mw_fc_count_cases(ratios->search) * MW_FC_RATIO_TILE);
    for (size_t tile = begin / MW_FC_RATIO_TILE; tile * MW_FC_RATIO_TILE < n_genes; tile++) {
        MW_TRY(mw_poll(run));
        for (size_t i = begin; i < end; i++) {
            uint32_t passed = MW_DISPATCH(run, mw_fc_screen_ratios)(ratios, i, tile,
                                                                    &walker.leaders->screen, keys);
            for (; passed != 0; passed &= passed - 1) {
                const size_t j = tile * MW_FC_RATIO_TILE + (size_t)mw_lowest_bit(passed);
                if (i < j && j < n_genes)
                    mw_fc_try_thresholds(&walker, (int32_t)i, (int32_t)j);
            }
        }
    }
    return MW_OK;
}

mw_status mw_fc_scan_ratios(mw_run *run, const mw_fc_search *search)
{
    const size_t n_genes = search->profiles->genes.count, n_cases = mw_fc_count_cases(search);
    const size_t mark = mw_mark(run);
    mw_fc_ratios ratios = {search, .n_exchanges = list_exchanges(n_cases, NULL)};
    MW_NEW_UNSET(run, ratios.exchanges, ratios.n_exchanges);
    list_exchanges(n_cases, ratios.exchanges);
    MW_NEW(run, ratios.tiles, mw_count_blocks(n_genes, MW_FC_RATIO_TILE) * n_cases);
    MW_TRY(mw_parallel_for(run, n_genes, 4 * MW_FC_RATIO_TILE, take_logarithms, &ratios));
    MW_TRY(mw_parallel_for(run, n_genes, MW_FC_RATIO_TILE / 2, scan_pairs, &ratios));
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status scan_genes(mw_run *run, void *argument, size_t begin, size_t end)
{
    mw_fc_walker walker;
    MW_TRY(mw_fc_new_walker(run, mw_fc_begin_block(run, argument, begin), &walker));
    for (size_t j = begin; j < end; j++)
        mw_fc_try_thresholds(&walker, (int32_t)j, (int32_t)j);
    return MW_OK;
}

mw_status mw_fc_scan_rays(mw_run *run, const mw_fc_search *search)
{
    return mw_parallel_for(run, search->profiles->genes.count, 32, scan_genes, (void *)search);
}
