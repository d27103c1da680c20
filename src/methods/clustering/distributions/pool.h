/* The values of all current pairs together, by rank. The mean of P_ij,kl over the pairs kl is the
 * expected mid-rank of s_ij among them, so no table of pairs by pairs is needed. */
#pragma once

#include "methods/clustering/distributions/samples.h"

typedef struct mw_value_pool {
    const mw_samples *samples;
    size_t n_stretches;
    unsigned shift; /* a stretch has 2^shift neighbouring ranks */
    double *of_rank, *of_stretch, *below_stretch;
    double total;
} mw_value_pool;

/* An empty one. */
mw_status mw_new_value_pool(mw_run *run, const mw_samples *samples, mw_value_pool *pool);
void mw_empty_value_pool(const mw_value_pool *pool);

/* A negative mass takes the pair out. */
void mw_pool_pair(const mw_value_pool *pool, size_t pair, double mass);

/* Brings the total, and what the next two functions read, up to date. */
void mw_total_value_pool(mw_value_pool *pool);

/* P_ij,.. times the total. */
double mw_mass_below_pair(const mw_value_pool *pool, size_t pair);

/* A close lower bound on that, which is several times quicker. */
double mw_least_mass_below_pair(const mw_value_pool *pool, size_t pair);
