/* A visit to a vertex is a chain of dependent loads: its arcs, their ends' clusters, and those
 * clusters' figures. Once a network outgrows the cache, each link is fetched for the coming
 * vertices a few visits before the next link needs it, which makes a search several times as fast.
 */
#pragma once

#include "methods/clustering/communities/network.h"

/* GCC drops calls to a function that only prefetches, unless it is inlined first. */
#define MW_PREFETCHER static inline __attribute__((always_inline)) void

enum {
    MW_CACHED_VERTICES = 16384,    /* below this, nothing is fetched */
    MW_SCATTERED_VERTICES = 65536, /* below this, only the arcs are */
    MW_VISITS_AHEAD = 12,
    MW_EDGES_AHEAD = 32,
    MW_ARCS_A_LINE = 16,
};

/* For the `n_left` vertices from `vertex` on. `by_vertex` is a further array to fetch, or NULL. */
MW_PREFETCHER mw_prefetch_arcs(const mw_network *g, const int32_t *vertex, int32_t n_left,
                               const int32_t *cluster, const float *by_vertex)
{
    if (g->n < MW_CACHED_VERTICES || n_left <= MW_VISITS_AHEAD)
        return;
    const int32_t far = vertex[MW_VISITS_AHEAD], nearer = vertex[MW_VISITS_AHEAD / 2];
    __builtin_prefetch(&g->start[far]);
    __builtin_prefetch(&g->degree[far]);
    __builtin_prefetch(&cluster[far]);
    __builtin_prefetch(&g->neighbour[g->start[nearer]]);
    if (g->weight)
        __builtin_prefetch(&g->weight[g->start[nearer]]);
    if (g->n < MW_SCATTERED_VERTICES)
        return;
    for (size_t arc = g->start[nearer + 1]; arc > g->start[nearer];
         arc -= MW_MIN(arc, (size_t)MW_ARCS_A_LINE)) {
        __builtin_prefetch(&g->neighbour[arc - 1]);
        if (g->weight)
            __builtin_prefetch(&g->weight[arc - 1]);
    }
    const int32_t near = vertex[MW_VISITS_AHEAD / 4];
    for (size_t arc = g->start[near]; arc < g->start[near + 1]; arc++) {
        __builtin_prefetch(&cluster[g->neighbour[arc]]);
        if (by_vertex)
            __builtin_prefetch(&by_vertex[g->neighbour[arc]]);
    }
}
