/* Which ranks to fit, and the choice among them. */
#pragma once

#include "methods/multiway/components/selection.h"
#include "methods/multiway/tucker/fit.h"

typedef struct mw_tucker_ranks {
    unsigned unreduced; /* the modes given rank 0, whose rank is their extent */
    size_t count;
    size_t (*ranks)[MW_MAX_MODES];
    double *loss, *complexity;
    mw_hull hull;
} mw_tucker_ranks;

/* Lists the combinations that the array can support, and fails if there is none. */
mw_status mw_list_tucker_ranks(mw_run *run, const mw_tensor *tensor, const mw_sizes *asked,
                               mw_tucker_ranks *list);

/* Fits them all, if there are several, and sets `hull.chosen`. */
mw_status mw_choose_tucker_ranks(mw_run *run, const mw_prepared *array, const mw_cells *x,
                                 mw_iteration limits, mw_tucker_ranks *list);

/* Puts after the list the ranks just past its highest: one more in the modes that have a range, or
 * failing that in all. False if the array supports neither. */
bool mw_append_next_ranks(const mw_tensor *tensor, const mw_tucker_ranks *list);
