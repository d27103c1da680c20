/* All that the sampler needs of the ratings: each respondent's X'X, X'y, y'y and count. Those who
 * rated the same profiles share their X'X, and stand next to each other. */
#pragma once

#include "methods/prediction/conjoint/study.h"

/* The most respondents that a kernel takes at once. Arrays over places are padded to a multiple. */
enum { MW_PANEL_LANES = 8 };

typedef struct mw_conjoint_panel {
    size_t count, padded, n_terms, n_ratings;
    int32_t *respondent, *design; /* at each place */
    double *grams;                /* X'X of each design */
    mw_matrix products;           /* X'y: a row for each term, and a column for each place */
    double *squares, *sizes;
} mw_conjoint_panel;

/* Of the ratings that `folds` does not hold out in `fold`. Without folds, of all. */
mw_status mw_build_panel(mw_run *run, const mw_conjoint_study *study, mw_rating_folds folds,
                         int32_t fold, mw_conjoint_panel *panel);
