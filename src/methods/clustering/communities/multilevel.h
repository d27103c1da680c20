/* Coarsen, solve and refine (Noack and Rotta 2009): the step that every effort is made of. */
#pragma once

#include "methods/clustering/communities/network.h"

/* From here on, searches give up a little modularity to save memory. */
enum { MW_LARGE_ARCS = 1 << 21 };

/* A coarser network, whose vertices are groups of a finer one's, and a partition of it. A fine
 * vertex without neighbours has nothing to decide: it is left out, as a group numbered past the
 * network. */
typedef struct mw_level {
    int32_t *group; /* of each fine vertex */
    mw_network network;
    int32_t *cluster;
} mw_level;

/* Renumbers and contracts level->group. The level's partition is `cluster`, within whose clusters
 * the groups must lie, or singletons if that is NULL. */
mw_status mw_enter_level(mw_run *run, const mw_network *fine, const int32_t *cluster,
                         mw_level *level);

/* Gives each of the `n` fine vertices its group's cluster. */
void mw_project_level(const mw_level *level, int32_t n, int32_t *cluster);

/* Improves a partition: moves vertices, contracts pieces of the clusters, does the same to the
 * coarser network, and moves vertices again. */
mw_status mw_run_cycle(mw_run *run, const mw_network *network, int32_t *cluster);

/* A partition from nothing. The careful way visits vertices by degree, cycles twice on the coarser
 * levels, and starts these twice if they are small; the other is quicker, and varies more. */
mw_status mw_run_multilevel(mw_run *run, const mw_network *network, bool is_careful,
                            int32_t *cluster);
