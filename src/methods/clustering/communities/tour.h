/* The order in which a search visits the vertices. */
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
