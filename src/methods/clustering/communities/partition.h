/* A partition of n vertices is an array that gives each a cluster from 0 to n - 1. */
#pragma once

#include "methods/clustering/communities/network.h"

/* Cluster c holds vertex[start[c]] to vertex[start[c + 1] - 1], in rising order. */
typedef struct mw_members {
    int32_t *start, *vertex;
} mw_members;

mw_status mw_list_members(mw_run *run, const int32_t *cluster, int32_t n, int32_t n_clusters,
                          mw_members *members);

void mw_set_singletons(int32_t *cluster, int32_t n);

/* Numbers the clusters without gaps, in order of their first vertices. */
mw_status mw_renumber_clusters(mw_run *run, int32_t *cluster, int32_t n, int32_t *n_clusters);

/* The same for the vertices that have neighbours. Each of the others gets a cluster of its own,
 * numbered down from the last vertex's number. */
mw_status mw_number_linked_clusters(mw_run *run, const mw_network *network, int32_t *cluster,
                                    int32_t *n_clusters);

/* Splits the clusters of `core` so that two vertices stay together only if `other` has them
 * together too (the paper's Eq. 5). */
mw_status mw_overlay_partitions(mw_run *run, int32_t *core, const int32_t *other, int32_t n);

/* Splits each cluster into its connected parts, which never lowers modularity, and numbers them in
 * order of their first vertices. */
mw_status mw_split_disconnected(mw_run *run, const mw_network *network, int32_t *cluster,
                                int32_t *n_clusters);
