/* A round of moves that threads can share, with the same result for any number of them. The
 * vertices of a batch are weighed side by side, and then moved one by one. One whose move may
 * have lost its gain meanwhile is weighed again, so that every move raises modularity. */
#pragma once

#include "methods/clustering/communities/mover.h"

/* Whether a tour is long enough for that. */
bool mw_fills_batches(const mw_network *network, mw_tour tour);

mw_status mw_make_round_in_batches(mw_run *run, mw_mover m, const mw_link_tallies *tallies,
                                   mw_schedule *visits);
