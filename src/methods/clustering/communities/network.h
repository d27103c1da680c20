/* The graph as the searches see it: adjacency lists without loops, which count in degrees only.
 *
 * Weights are scaled to whole numbers, so that every sum is exact. A move that seems to gain
 * therefore does gain, and no search can cycle. The reported modularity comes from the edges as
 * given (describe.c). */
#pragma once

#include "core/run.h"

enum {
    MW_DENSE_DEGREE = 8,
    MW_SHARED_ARCS = 1 << 17, /* from here on, threads share the work on a network */
    MW_BLOCK_ARCS = 1 << 14,
};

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

static inline bool mw_is_dense(const mw_network *network)
{
    return mw_count_arcs(network) > (size_t)network->n * MW_DENSE_DEGREE;
}

static inline bool mw_is_worth_sharing(const mw_network *network)
{
    return mw_count_arcs(network) >= MW_SHARED_ARCS;
}

/* The number of vertices that have so many arcs on average; one at least. */
static inline size_t mw_vertices_for(const mw_network *network, size_t n_arcs)
{
    return n_arcs * (size_t)network->n / (mw_count_arcs(network) + 1) + 1;
}

/* Vertices to a block of a loop that passes over their arcs once. */
static inline size_t mw_vertex_block(const mw_network *network)
{
    return mw_is_worth_sharing(network) ? mw_vertices_for(network, MW_BLOCK_ARCS)
                                        : (size_t)network->n;
}

/* Edges to a block of a loop whose blocks, `most` at most, each hold a figure for every vertex. */
size_t mw_edge_stretch(const mw_graph *graph, size_t most);

/* The edges must have weights of zero or more, and one above zero. Repeated edges stay apart. */
mw_status mw_build_network(mw_run *run, const mw_graph *graph, double resolution,
                           mw_network *network);

void mw_release_network(mw_run *run, const mw_network *network);

/* Clusters are numbered below network->n. */
mw_status mw_network_modularity(mw_run *run, const mw_network *network, const int32_t *cluster,
                                double *modularity);
