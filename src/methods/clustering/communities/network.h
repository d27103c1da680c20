/* The graph as the searches see it: adjacency lists without loops, which count in degrees only.
 *
 * Weights are scaled to whole numbers, so that every sum is exact. A move that seems to gain
 * therefore does gain, and no search can cycle. The reported modularity comes from the edges as
 * given (describe.c). */
#pragma once

#include "core/run.h"

typedef struct mw_network {
    int32_t n;
    uint32_t *start; /* n + 1: vertex v has the arcs start[v] to start[v + 1] - 1 */
    int32_t *neighbour;
    float *weight; /* NULL if all are 1 */
    int64_t *degree;
    double total;   /* of all degrees: 2m */
    double penalty; /* resolution / 2m */
} mw_network;

static inline int64_t mw_arc_weight(const mw_network *network, size_t arc)
{
    return network->weight ? (int64_t)network->weight[arc] : 1;
}

static inline size_t mw_count_arcs(const mw_network *network)
{
    return network->start[network->n];
}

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

/* The edges must have weights of zero or more, and one above zero. Repeated edges stay apart. */
mw_status mw_build_network(mw_run *run, const mw_graph *graph, double resolution,
                           mw_network *network);

/* The network whose vertices are the first `n_clusters` clusters; later ones must have no arcs. */
mw_status mw_contract_network(mw_run *run, const mw_network *fine, const int32_t *cluster,
                              int32_t n_clusters, mw_network *coarse);

void mw_release_network(mw_run *run, const mw_network *network);

/* Clusters are numbered below network->n. */
mw_status mw_network_modularity(mw_run *run, const mw_network *network, const int32_t *cluster,
                                double *modularity);
