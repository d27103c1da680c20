/* The figures of a partition, from the edges as given and in double precision. */
#pragma once

#include "methods/clustering/communities/ensemble.h"

/* The largest communities, among which links are counted and which the report draws. */
enum { MW_LINKED_COMMUNITIES = 60 };

typedef struct mw_description {
    int32_t n_communities, n_linked;
    double modularity;
    double inside_share; /* of all weight */

    /* For each vertex: */
    const int32_t *cluster; /* numbered from the largest community down */
    double *degree, *inside_degree;

    /* For each community: */
    int32_t *size;
    double *inside, *outside; /* the weight of its edges */
    double *contribution;     /* to modularity */
    double *links;            /* n_linked x n_linked, symmetric */

    /* With an ensemble, and otherwise 0 and NULL: */
    size_t n_runs;
    int32_t n_cores;
    int32_t *core;                      /* of each vertex, numbered from the largest down */
    double *stability, *mean_stability; /* of each vertex, and of each community */
} mw_description;

/* Splits disconnected clusters and renumbers them, in place. */
mw_status mw_describe_communities(mw_run *run, const mw_graph *graph, const mw_network *network,
                                  double resolution, int32_t *cluster, mw_description *description);

/* Core groups are those of the ensemble and the described partition together. A vertex's stability
 * is the share of the rest of its community that a member puts with it, averaged over the members.
 */
mw_status mw_describe_core_groups(mw_run *run, const mw_ensemble *ensemble, int32_t n,
                                  mw_description *description);
