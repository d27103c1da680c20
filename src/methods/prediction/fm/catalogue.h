/* What `predict --top` needs: who the users and the items are, what else is known of each, and
 * which pairs the fit has seen. */
#pragma once

#include "methods/prediction/fm/coding.h"
#include "methods/prediction/fm/target.h"

/* Groups of the coding; either is MW_MISSING_CODE if there are too few categorical columns. */
typedef struct mw_fm_pairing {
    int32_t user, item;
} mw_fm_pairing;

mw_status mw_fm_choose_pairing(mw_run *run, const mw_fm_options *options, const mw_data *table,
                               const mw_fm_coding *coding, mw_fm_pairing *pairing);

mw_status mw_fm_save_catalogue(mw_run *run, const mw_fm_coding *coding, mw_fm_pairing pairing,
                               const mw_fm_design *rows);

typedef struct mw_fm_catalogue {
    mw_fm_pairing pairing;
    /* A row for every feature. A user's or an item's has itself and whatever goes with it. */
    mw_fm_design profiles;
    int32_t *seen_start, *seen; /* by feature: the items of a user's rows, by their level */
} mw_fm_catalogue;

mw_status mw_fm_load_catalogue(mw_run *run, const mw_fm_coding *coding, mw_fm_catalogue *catalogue);

/* Adds the table `top`, with the best items that each of `users` has not seen. */
mw_status mw_fm_add_top(mw_run *run, const mw_fm_coding *coding, const mw_fm_target *target,
                        const mw_fm_draws *draws, const mw_fm_catalogue *catalogue, mw_labels users,
                        size_t n_wanted);
