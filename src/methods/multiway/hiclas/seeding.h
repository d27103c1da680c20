/* Starts, and the search that replaces one bundle at a time. */
#pragma once

#include "methods/multiway/hiclas/update.h"

/* Adds bundles one by one, each the best of `n_seeds` grown from cells that are not yet explained.
 */
mw_status mw_hc_grow_start(hc_work *work, int n_seeds);

/* Flips about `share` of the entries of the component matrices, as far as the rules allow. */
void mw_hc_perturb(hc_work *work, double share);

void mw_hc_random_start(hc_work *work);

/* Regrows a bundle and descends, again and again, keeping what is no worse. It stops after
 * `patience` tries without a gain, or at the given effort. `*objective` is that of the model. */
mw_status mw_hc_reseed(hc_work *work, size_t patience, double effort, double *objective);
