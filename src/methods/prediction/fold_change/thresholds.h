/* The scans whose thresholds come from the data: eq. (10), and rays.
 *
 * As t rises through a case's ratio, x_i >= t x_j stops holding if both values are positive, and
 * starts to if both are negative; otherwise t makes no difference. So one walk through the sorted
 * ratios gives a pair's balance at every t. A kernel does it for a register of pairs at once, on
 * rounded logarithms, and the few pairs that pass its screen are walked again exactly. */
#pragma once

#include "methods/prediction/fold_change/search.h"
#include "numeric/kernel.h"

mw_status mw_fc_scan_ratios(mw_run *run, const mw_fc_search *search);
mw_status mw_fc_scan_rays(mw_run *run, const mw_fc_search *search);

enum { MW_FC_RATIO_TILE = 16 };

/* 2^15 log2 |x|, rounded, and the sign of x. */
typedef struct mw_fc_log_tile {
    int32_t logs[MW_FC_RATIO_TILE], signs[MW_FC_RATIO_TILE];
} mw_fc_log_tile;

typedef struct mw_fc_ratios {
    const mw_fc_search *search;
    mw_fc_log_tile *tiles; /* tiles x cases */
    size_t n_exchanges;
    uint16_t (*exchanges)[2]; /* a sorting network for the cases */
} mw_fc_ratios;

/* A bit for each gene of the tile whose pair with `gene`, in either order and at some threshold,
 * may pass the screen. `keys` has room for MW_FC_RATIO_TILE for each case. */
MW_DECLARE_KERNEL(uint32_t, mw_fc_screen_ratios,
                  (const mw_fc_ratios *ratios, size_t gene, size_t tile, const mw_fc_screen *screen,
                   int32_t *keys));
