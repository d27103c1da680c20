/* A distribution of dissimilarities for each pair of objects. */
#pragma once

#include "methods/clustering/objects/cuts.h"

typedef struct mw_observation {
    double value;
    double share; /* of its pair's distribution */
    uint32_t pair;
} mw_observation;

typedef struct mw_samples {
    size_t n_objects, n_pairs, count;
    mw_observation *observations; /* of all pairs, in rising order */
    /* Those of pair p are numbered listed[start[p]] to listed[start[p + 1] - 1]; there may be none.
     */
    uint32_t *start, *listed;
    double *total;   /* each pair's count */
    bool are_counts; /* whole numbers, so that the samples can be drawn again */
} mw_samples;

/* For two different objects, in either order. */
static inline size_t mw_pair_of(size_t a, size_t b)
{
    return a > b ? a * (a - 1) / 2 + b : b * (b - 1) / 2 + a;
}

static inline bool mw_is_observed(const mw_samples *samples, size_t pair)
{
    return samples->start[pair] < samples->start[pair + 1];
}

/* Completes samples that have `n_objects`, and `count` observations in any order with their counts
 * for shares. */
mw_status mw_index_samples(mw_run *run, mw_samples *samples);

double mw_mean_of_pair(const mw_samples *samples, size_t pair);

/* Halfway between two values where `share` falls between them. */
double mw_quantile_of_pair(const mw_samples *samples, size_t pair, double share);

/* P(first > second) + P(first = second) / 2: the Mann-Whitney share. */
double mw_order_probability(const mw_samples *samples, size_t first, size_t second);

/* Each pair with its mean for its one value. */
mw_status mw_reduce_to_means(mw_run *run, const mw_samples *samples, mw_samples *means);

/* Each pair's values drawn with replacement, if they are counts. It shares the index. */
mw_status mw_redraw_samples(mw_run *run, const mw_samples *samples, mw_samples *redrawn);
