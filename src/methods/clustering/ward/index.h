/* A k-d tree over clusters, in which each finds the one that is cheapest to merge with. That costs
 * their squared distance over the sum of their lightnesses, the reciprocals of their masses.
 * The tree holds rescaled floats, which only sift the candidates: the choice is made in doubles. */
#pragma once

#include "numeric/floats.h"
#include "numeric/kernel.h"

enum { MW_WARD_BUCKET = 64, MW_WARD_NOBODY = -1 };

typedef struct mw_ward_clusters {
    mw_matrix centres;
    double *mass;
    int32_t *nearest; /* MW_WARD_NOBODY where it has to be found */
    double *cost;     /* of merging with it */
} mw_ward_clusters;

/* Node 0 covers all buckets. A node's first half is the next node, and its second half follows all
 * the nodes of the first. */
typedef struct mw_ward_index {
    size_t n_dimensions, n_buckets;
    int32_t *member; /* of each slot of each bucket, or MW_WARD_NOBODY */
    int32_t *slot;   /* of each cluster */
    /* For each bucket, a row of slots for each dimension, then one of lightnesses, NaN if empty. */
    float *buckets;
    mw_float_matrix
        boxes;     /* for each node: each dimension's least and most, then the most lightness */
    int32_t *axis; /* along which each node was halved */
    double *origin, per_length, unit_mass; /* how the floats were rescaled */
} mw_ward_index;

typedef struct mw_ward_node {
    size_t number, begin, end; /* its buckets */
} mw_ward_node;

static inline mw_ward_node mw_ward_half(mw_ward_node node, bool is_second)
{
    const size_t middle = (node.begin + node.end) / 2;
    return is_second ? (mw_ward_node){node.number + 2 * (middle - node.begin), middle, node.end}
                     : (mw_ward_node){node.number + 1, node.begin, middle};
}

static inline float *mw_ward_bucket(const mw_ward_index *index, size_t bucket)
{
    return index->buckets + bucket * (index->n_dimensions + 1) * MW_WARD_BUCKET;
}

/* With room for all the clusters. */
mw_status mw_new_ward_index(mw_run *run, const mw_ward_clusters *clusters, mw_ward_index *index);

/* Fills it anew with the listed ones. */
mw_status mw_fill_ward_index(mw_run *run, const mw_ward_clusters *clusters, const int32_t *listed,
                             size_t count, mw_ward_index *index);

/* After the cluster `kept` has taken in `gone`. */
void mw_update_ward_index(mw_ward_index *index, const mw_ward_clusters *clusters, int32_t kept,
                          int32_t gone);

/* Finds the nearest for those in one bucket that lack it. `room` has the size of a bucket. */
MW_DECLARE_KERNEL(void, mw_find_ward_neighbours,
                  (const mw_ward_index *index, const mw_ward_clusters *clusters, size_t bucket,
                   float *room));
