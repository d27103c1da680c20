/* Raising modularity by moving one vertex at a time. */
#pragma once

#include "methods/clustering/communities/tour.h"

/* Moves each vertex of the tour to its best cluster, then revisits those whose neighbours' moves
 * may have changed their best. The clusters may get other numbers. `n_moves` may be NULL. */
mw_status mw_move_vertices(mw_run *run, const mw_network *network, mw_tour tour, int32_t *cluster,
                           size_t *n_moves);
