#include "methods/clustering/distributions/pool.h"

#include <string.h>

enum { FEWEST_STRETCHES = 1024, LARGEST_SHIFT = 6 };

mw_status mw_new_value_pool(mw_run *run, const mw_samples *samples, mw_value_pool *pool)
{
    unsigned shift = 0;
    while (shift < LARGEST_SHIFT && samples->n_levels >> (shift + 1) >= FEWEST_STRETCHES)
        shift++;
    *pool = (mw_value_pool){samples, (samples->n_levels >> shift) + 1, shift};
    MW_NEW(run, pool->of_rank, samples->n_levels);
    MW_NEW(run, pool->of_stretch, pool->n_stretches);
    MW_NEW(run, pool->below_stretch, pool->n_stretches);
    return MW_OK;
}

void mw_empty_value_pool(const mw_value_pool *pool)
{
    memset(pool->of_rank, 0, pool->samples->n_levels * sizeof *pool->of_rank);
    memset(pool->of_stretch, 0, pool->n_stretches * sizeof *pool->of_stretch);
}

void mw_pool_pair(const mw_value_pool *pool, size_t pair, double mass)
{
    const mw_samples *samples = pool->samples;
    for (size_t at = samples->start[pair]; at < samples->start[pair + 1]; at++) {
        const double part = mass * samples->share[at];
        pool->of_rank[samples->rank[at]] += part;
        pool->of_stretch[samples->rank[at] >> pool->shift] += part;
    }
}

void mw_total_value_pool(mw_value_pool *pool)
{
    double total = 0;
    for (size_t s = 0; s < pool->n_stretches; s++) {
        pool->below_stretch[s] = total;
        total += pool->of_stretch[s];
    }
    pool->total = total;
}

double mw_mass_below_pair(const mw_value_pool *pool, size_t pair)
{
    const mw_samples *samples = pool->samples;
    double sum = 0;
    for (size_t at = samples->start[pair]; at < samples->start[pair + 1]; at++) {
        const size_t rank = samples->rank[at], stretch = rank >> pool->shift;
        double below = pool->below_stretch[stretch] + pool->of_rank[rank] / 2;
        for (size_t lower = stretch << pool->shift; lower < rank; lower++)
            below += pool->of_rank[lower];
        sum += samples->share[at] * below;
    }
    return sum;
}

double mw_least_mass_below_pair(const mw_value_pool *pool, size_t pair)
{
    if (pool->shift == 0)
        return mw_mass_below_pair(pool, pair);
    const mw_samples *samples = pool->samples;
    double sum = 0;
    for (size_t at = samples->start[pair]; at < samples->start[pair + 1]; at++)
        sum += samples->share[at] * pool->below_stretch[samples->rank[at] >> pool->shift];
    return sum;
}
