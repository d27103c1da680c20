/* A distribution of dissimilarities for each pair of objects. */
#pragma once

#include "core/columns.h"
#include "methods/clustering/objects/cuts.h"
#include "numeric/order.h"

typedef struct mw_samples {
    size_t n_objects, n_pairs, n_values, n_levels;
    double *levels; /* the distinct values of all pairs, in rising order */
    /* Pair p has the entries start[p] to start[p + 1] - 1, in rising order; there may be none. */
    uint32_t *start;
    uint32_t *rank;  /* an entry's place among the levels */
    double *share;   /* of its pair's distribution */
    double *total;   /* each pair's count */
    bool are_counts; /* whole numbers, so that the samples can be drawn again */
} mw_samples;

/* For two different objects, in either order. */
static inline size_t mw_pair_of(size_t a, size_t b)
{
    return a > b ? a * (a - 1) / 2 + b : b * (b - 1) / 2 + a;
}

static inline size_t mw_count_entries(const mw_samples *samples, size_t pair)
{
    return samples->start[pair + 1] - samples->start[pair];
}

static inline bool mw_is_observed(const mw_samples *samples, size_t pair)
{
    return mw_count_entries(samples, pair) > 0;
}

/* `row` is that of its count. */
static inline mw_keyed mw_measurement(double value, size_t pair, size_t row)
{
    return (mw_keyed){value, row << 32U | pair};
}

/* Completes samples that have `n_objects` and `n_values`, from as many measurements, which it
 * releases. Without `counts`, each counts once. */
mw_status mw_index_samples(mw_run *run, mw_keyed *measurements, const mw_column *counts,
                           mw_samples *samples);

double mw_mean_of_pair(const mw_samples *samples, size_t pair);

/* Halfway between two values where `share` falls between them. */
double mw_quantile_of_pair(const mw_samples *samples, size_t pair, double share);

/* P(first > second) + P(first = second) / 2: the Mann-Whitney share. */
double mw_order_probability(const mw_samples *samples, size_t first, size_t second);

/* Each pair with its mean for its one value. */
mw_status mw_reduce_to_means(mw_run *run, const mw_samples *samples, mw_samples *means);

/* Each pair's values drawn with replacement, if they are counts. It shares the index. */
mw_status mw_redraw_samples(mw_run *run, const mw_samples *samples, mw_samples *redrawn);
