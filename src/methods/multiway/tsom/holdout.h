/* How well the maps predict answers that they have not seen, beside two simpler models. */
#pragma once

#include "methods/multiway/tsom/learn.h"

enum { MW_TSOM_ONE_CELL_IN = 10 };

typedef struct mw_tsom_holdout {
    size_t n_cells;
    double maps_rmse, pca_rmse, means_rmse;
    bool cut_short; /* by the time limit */
} mw_tsom_holdout;

/* Hides a random part of the observed cells, and fits each model to the rest. */
mw_status mw_tsom_hold_out(mw_run *run, const mw_tsom_answers *answers, const mw_grid *grids,
                           const mw_tsom_options *options, size_t n_starts,
                           mw_tsom_holdout *holdout);
