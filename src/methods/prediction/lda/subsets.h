/* Trying every subset of some items, and keeping the best of each size. */
#pragma once

#include "methods/prediction/lda/judge.h"

typedef struct mw_lda_rung {
    double n_tried, error_sum;
    mw_lda_loss loss; /* of the best, if any was tried */
    int32_t *items;
} mw_lda_rung;

/* A rung for each size from 0 to `most`. */
typedef struct mw_lda_ladder {
    size_t most;
    mw_lda_rung *rungs;
} mw_lda_ladder;

mw_status mw_lda_new_ladder(mw_run *run, size_t most, mw_lda_ladder *ladder);
void mw_lda_offer(const mw_lda_ladder *ladder, const int32_t *items, mw_lda_loss loss);

/* The rung of size 0 if none was tried. */
const mw_lda_rung *mw_lda_best_rung(const mw_lda_ladder *ladder);

mw_status mw_lda_sort_items(mw_run *run, const mw_lda_rung *rung, mw_lda_list *sorted);

/* A walker holds one subset for each size, each being the one before and one more item. */
typedef struct mw_lda_family {
    size_t n_items;
    const void *problem;
    mw_status (*begin)(mw_run *run, const void *problem, void **walker);
    /* Adds an item to the subset of that size, unless that or any superset is impossible. */
    mw_status (*extend)(mw_run *run, void *walker, size_t size, int32_t item, bool *is_possible);
    mw_status (*judge)(mw_run *run, void *walker, size_t size, mw_lda_loss *loss);
} mw_lda_family;

/* Offers every possible subset but the empty one, depth first. */
mw_status mw_lda_try_all(mw_run *run, const mw_lda_family *family, const mw_lda_ladder *ladder);

/* Offers every possible subset that is `stem` and one more item. The walkers must begin at `stem`.
 */
mw_status mw_lda_try_additions(mw_run *run, const mw_lda_family *family, mw_lda_list stem,
                               const mw_lda_ladder *ladder);
