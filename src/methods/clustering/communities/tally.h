/* Adding up the links of vertices by cluster. */
#pragma once

#include "methods/clustering/communities/network.h"

/* The weight from one vertex, or several, to each cluster that they touch. */
typedef struct mw_link_tally {
    int64_t *link; /* by cluster; whoever reads an entry sets it back to zero */
    int32_t *touched;
} mw_link_tally;

mw_status mw_new_link_tally(mw_run *run, int32_t n_clusters, mw_link_tally *tally);

/* Adds one link to a tally that has `count` clusters so far, and returns the new count. */
static inline size_t mw_tally_link(mw_link_tally tally, size_t count, int32_t cluster,
                                   int64_t weight)
{
    const int64_t before = tally.link[cluster];
    tally.touched[count] = cluster;
    tally.link[cluster] = before + weight;
    return count + (before == 0);
}

static inline size_t mw_tally_arcs(const mw_network *network, int32_t vertex,
                                   const int32_t *cluster, mw_link_tally tally, size_t count)
{
    const mw_network g = *network;
    for (size_t arc = g.start[vertex], end = g.start[vertex + 1]; arc < end; arc++)
        count = mw_tally_link(tally, count, cluster[g.neighbour[arc]], mw_arc_weight(&g, arc));
    return count;
}

/* A tally for each thread that may join a parallel loop. */
typedef struct mw_link_tallies {
    int32_t n_clusters;
    size_t count;
    mw_link_tally *of_worker;
    bool *is_zeroed;
} mw_link_tallies;

/* Unless `is_shared`, all workers get the same tally, and so must not work at once. */
mw_status mw_new_link_tallies(mw_run *run, int32_t n_clusters, bool is_shared,
                              mw_link_tallies *tallies);

mw_link_tally mw_own_link_tally(const mw_run *run, const mw_link_tallies *tallies);
