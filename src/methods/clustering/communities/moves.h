/* Raising modularity by moving one vertex at a time. */
#pragma once

#include "methods/clustering/communities/network.h"

/* The vertices that have neighbours, in the order of their visits. */
typedef struct mw_tour {
    int32_t *vertex;
    int32_t count;
    bool prefers_last; /* of two neighbouring clusters that are equally good */
} mw_tour;

/* A random tour, or one from the least connected vertices up, with ties at random. The latter ends
 * higher on average, and the former gives an ensemble its variety. */
mw_status mw_plan_tour(mw_run *run, const mw_network *network, bool by_degree, mw_tour *tour);

/* Moves each vertex of the tour to its best cluster, then revisits those whose neighbours' moves
 * may have changed their best. `n_moves` may be NULL. */
mw_status mw_move_vertices(mw_run *run, const mw_network *network, mw_tour tour, int32_t *cluster,
                           size_t *n_moves);

/* Cuts the clusters into small, connected pieces (Traag, Waltman and van Eck 2019): each vertex
 * that is still alone joins the best piece of its own cluster. */
mw_status mw_find_pieces(mw_run *run, const mw_network *network, mw_tour tour,
                         const int32_t *cluster, int32_t *piece, size_t *n_joins);
