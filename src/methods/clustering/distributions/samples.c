#include "methods/clustering/distributions/samples.h"

#include "numeric/multinomial.h"

#include <math.h>

static bool begins_level(const mw_keyed *sorted, size_t i)
{
    return i == 0 || sorted[i].key != sorted[i - 1].key;
}

/* Leaves the start of pair p in start[p + 1]. A pair's equal values share an entry. */
static void count_entries(const mw_keyed *sorted, uint32_t *latest_level, mw_samples *samples)
{
    for (size_t i = 0; i < samples->n_values; i++) {
        const uint32_t pair = (uint32_t)sorted[i].index;
        samples->n_levels += begins_level(sorted, i);
        samples->start[(size_t)pair + 2] += latest_level[pair] != samples->n_levels;
        latest_level[pair] = (uint32_t)samples->n_levels;
    }
    for (size_t pair = 0; pair < samples->n_pairs; pair++)
        samples->start[pair + 2] += samples->start[pair + 1];
}

/* With counts for shares. */
static void fill_entries(const mw_keyed *sorted, const mw_column *counts, uint32_t *latest_level,
                         mw_samples *samples)
{
    for (uint32_t i = 0, n_levels = 0; i < samples->n_values; i++) {
        const uint32_t pair = (uint32_t)sorted[i].index;
        const double count = counts ? mw_number_at(counts, sorted[i].index >> 32U) : 1;
        n_levels += begins_level(sorted, i);
        samples->levels[n_levels - 1] = sorted[i].key;
        const uint32_t end = samples->start[(size_t)pair + 1] += latest_level[pair] != n_levels;
        latest_level[pair] = n_levels;
        samples->rank[end - 1] = n_levels - 1;
        samples->share[end - 1] += count;
        samples->are_counts &= !counts || count == floor(count);
    }
}

mw_status mw_index_samples(mw_run *run, mw_keyed *measurements, const mw_column *counts,
                           mw_samples *samples)
{
    const size_t n_pairs = samples->n_pairs = samples->n_objects * (samples->n_objects - 1) / 2;
    mw_keyed *spare;
    uint32_t *latest_level; /* of each pair, from 1 */
    MW_NEW_UNSET(run, spare, samples->n_values);
    MW_TRY(mw_sort_keyed_in_parallel(run, measurements, samples->n_values, spare));
    mw_release(run, spare);
    MW_NEW(run, latest_level, 2 * n_pairs);
    MW_NEW(run, samples->start, n_pairs + 2);
    count_entries(measurements, latest_level, samples);
    MW_NEW_UNSET(run, samples->levels, samples->n_levels);
    MW_NEW_UNSET(run, samples->rank, samples->start[n_pairs + 1]);
    MW_NEW(run, samples->share, samples->start[n_pairs + 1]);
    samples->are_counts = true;
    fill_entries(measurements, counts, latest_level + n_pairs, samples);
    mw_release(run, latest_level);
    mw_release(run, measurements);
    MW_NEW(run, samples->total, n_pairs);
    for (size_t pair = 0; pair < n_pairs; pair++) {
        for (size_t at = samples->start[pair]; at < samples->start[pair + 1]; at++)
            samples->total[pair] += samples->share[at];
        for (size_t at = samples->start[pair]; at < samples->start[pair + 1]; at++)
            samples->share[at] /= samples->total[pair];
    }
    return MW_OK;
}

static double value_at(const mw_samples *samples, size_t at)
{
    return samples->levels[samples->rank[at]];
}

double mw_mean_of_pair(const mw_samples *samples, size_t pair)
{
    double mean = 0;
    for (size_t at = samples->start[pair]; at < samples->start[pair + 1]; at++)
        mean += samples->share[at] * value_at(samples, at);
    return mean;
}

double mw_quantile_of_pair(const mw_samples *samples, size_t pair, double share)
{
    const double rounding = 1e-12;
    size_t at = samples->start[pair];
    for (; at + 1 < samples->start[pair + 1]; at++) {
        share -= samples->share[at];
        if (fabs(share) <= rounding)
            return value_at(samples, at) / 2 + value_at(samples, at + 1) / 2;
        if (share < 0)
            break;
    }
    return value_at(samples, at);
}

double mw_order_probability(const mw_samples *samples, size_t first, size_t second)
{
    const size_t first_end = samples->start[first + 1], second_end = samples->start[second + 1];
    size_t a = samples->start[first], b = samples->start[second];
    double below = 0, probability = 0;
    /* Without branches, which would be coin tosses. */
    while (a < first_end && b < second_end) {
        const bool takes_a = samples->rank[a] <= samples->rank[b];
        const bool takes_b = samples->rank[b] <= samples->rank[a];
        const double passed = takes_b * samples->share[b];
        probability += takes_a * samples->share[a] * (below + passed / 2);
        below += passed;
        a += takes_a;
        b += takes_b;
    }
    for (; a < first_end; a++)
        probability += samples->share[a] * below;
    return probability;
}

mw_status mw_reduce_to_means(mw_run *run, const mw_samples *samples, mw_samples *means)
{
    *means = (mw_samples){samples->n_objects};
    mw_keyed *measurements;
    MW_NEW_UNSET(run, measurements, samples->n_pairs);
    for (size_t pair = 0; pair < samples->n_pairs; pair++)
        if (mw_is_observed(samples, pair))
            measurements[means->n_values++] =
                mw_measurement(mw_mean_of_pair(samples, pair), pair, 0);
    return mw_index_samples(run, measurements, NULL, means);
}

mw_status mw_redraw_samples(mw_run *run, const mw_samples *samples, mw_samples *redrawn)
{
    *redrawn = *samples;
    if (!samples->are_counts)
        return MW_OK;
    MW_NEW_UNSET(run, redrawn->share, samples->start[samples->n_pairs]);
    for (size_t pair = 0; pair < samples->n_pairs; pair++) {
        const size_t first = samples->start[pair], count = mw_count_entries(samples, pair);
        const double n_draws = MW_MIN(samples->total[pair], (double)INT32_MAX);
        double *drawn = redrawn->share + first;
        for (size_t at = 0; at < count; at++)
            drawn[at] = rint(samples->share[first + at] * samples->total[pair]);
        mw_redraw_counts(&run->random, drawn, count, (unsigned)n_draws);
        for (size_t at = 0; at < count; at++)
            drawn[at] /= n_draws;
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}
