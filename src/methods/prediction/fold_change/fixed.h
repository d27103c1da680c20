/* The scan of all ordered pairs at one threshold t. Within a case, x_i >= t x_j just if no fewer
 * genes lie below x_i than below t x_j, so the scan compares such counts, in 16 bits. */
#pragma once

#include "methods/prediction/fold_change/search.h"
#include "numeric/kernel.h"

mw_status mw_fc_scan_fixed(mw_run *run, const mw_fc_search *search, double threshold);

enum { MW_FC_TILE = 128 };

/* Ranks are counted from INT16_MIN, since vectors compare signed numbers best. */
typedef struct mw_fc_ranks {
    const mw_fc_search *search;
    double threshold;
    size_t n_tiles;
    int16_t *numerators, *denominators; /* each tiles x cases x MW_FC_TILE */
} mw_fc_ranks;

/* Offers the rules with numerators from one tile and denominators from another. */
MW_DECLARE_KERNEL(void, mw_fc_scan_tiles,
                  (const mw_fc_ranks *ranks, size_t numerator_tile, size_t denominator_tile,
                   mw_fc_leaders *leaders));
