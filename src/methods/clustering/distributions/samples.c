#include "methods/clustering/distributions/samples.h"

#include "numeric/sampling.h"

#include <math.h>
#include <string.h>

enum { DIGIT_BITS = 11, N_DIGIT_VALUES = 1 << DIGIT_BITS };

/* A digit of a whole number that rises with the value. */
static size_t digit_of(double value, int shift)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((bits >> 63 ? ~bits : bits | 1ULL << 63) >> shift) % N_DIGIT_VALUES;
}

/* By radix, since there are millions. */
static mw_status sort_by_value(mw_run *run, mw_samples *samples)
{
    mw_observation *from = samples->observations, *to;
    MW_NEW_UNSET(run, to, samples->count);
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        uint32_t place[N_DIGIT_VALUES + 1] = {0};
        for (size_t i = 0; i < samples->count; i++)
            place[digit_of(from[i].value, shift) + 1]++;
        for (size_t digit = 1; digit < N_DIGIT_VALUES; digit++)
            place[digit] += place[digit - 1];
        for (size_t i = 0; i < samples->count; i++)
            to[place[digit_of(from[i].value, shift)]++] = from[i];
        samples->observations = to;
        to = from;
        from = samples->observations;
        MW_TRY(mw_poll(run));
    }
    mw_release(run, to);
    return MW_OK;
}

mw_status mw_index_samples(mw_run *run, mw_samples *samples)
{
    samples->n_pairs = samples->n_objects * (samples->n_objects - 1) / 2;
    samples->are_counts = true;
    MW_TRY(sort_by_value(run, samples));
    MW_NEW(run, samples->start, samples->n_pairs + 2);
    MW_NEW(run, samples->total, samples->n_pairs);
    MW_NEW_UNSET(run, samples->listed, samples->count);
    mw_observation *all = samples->observations;
    for (size_t i = 0; i < samples->count; i++) {
        samples->start[all[i].pair + 2]++;
        samples->total[all[i].pair] += all[i].share;
        samples->are_counts &= all[i].share == floor(all[i].share);
    }
    for (size_t pair = 0; pair < samples->n_pairs; pair++)
        samples->start[pair + 2] += samples->start[pair + 1];
    for (size_t i = 0; i < samples->count; i++) {
        samples->listed[samples->start[all[i].pair + 1]++] = (uint32_t)i;
        all[i].share /= samples->total[all[i].pair];
    }
    return MW_OK;
}

static mw_observation *listed_at(const mw_samples *samples, size_t at)
{
    return &samples->observations[samples->listed[at]];
}

double mw_mean_of_pair(const mw_samples *samples, size_t pair)
{
    double mean = 0;
    for (size_t at = samples->start[pair]; at < samples->start[pair + 1]; at++)
        mean += listed_at(samples, at)->share * listed_at(samples, at)->value;
    return mean;
}

double mw_quantile_of_pair(const mw_samples *samples, size_t pair, double share)
{
    const double rounding = 1e-12;
    size_t at = samples->start[pair];
    for (; at + 1 < samples->start[pair + 1]; at++) {
        share -= listed_at(samples, at)->share;
        if (fabs(share) <= rounding)
            return listed_at(samples, at)->value / 2 + listed_at(samples, at + 1)->value / 2;
        if (share < 0)
            break;
    }
    return listed_at(samples, at)->value;
}

double mw_order_probability(const mw_samples *samples, size_t first, size_t second)
{
    const size_t end = samples->start[second + 1];
    size_t n_below = samples->start[second], n_up_to = n_below;
    double below = 0, up_to = 0, probability = 0;
    for (size_t at = samples->start[first]; at < samples->start[first + 1]; at++) {
        const mw_observation *own = listed_at(samples, at);
        while (n_below < end && listed_at(samples, n_below)->value < own->value)
            below += listed_at(samples, n_below++)->share;
        while (n_up_to < end && listed_at(samples, n_up_to)->value <= own->value)
            up_to += listed_at(samples, n_up_to++)->share;
        probability += own->share * (below + up_to) / 2;
    }
    return probability;
}

mw_status mw_reduce_to_means(mw_run *run, const mw_samples *samples, mw_samples *means)
{
    *means = (mw_samples){samples->n_objects};
    MW_NEW_UNSET(run, means->observations, samples->n_pairs);
    for (size_t pair = 0; pair < samples->n_pairs; pair++)
        if (mw_is_observed(samples, pair))
            means->observations[means->count++] =
                (mw_observation){mw_mean_of_pair(samples, pair), 1, (uint32_t)pair};
    return mw_index_samples(run, means);
}

/* A multinomial sample, one value at a time. */
static void redraw_pair(mw_random *random, const mw_samples *samples, size_t pair)
{
    const size_t end = samples->start[pair + 1];
    const unsigned n_draws = (unsigned)MW_MIN(samples->total[pair], (double)INT32_MAX);
    unsigned n_left = n_draws;
    double share_left = 1;
    for (size_t at = samples->start[pair]; at < end; at++) {
        double *share = &listed_at(samples, at)->share;
        const bool takes_rest = n_left == 0 || at + 1 == end || *share >= share_left;
        const unsigned drawn =
            takes_rest ? n_left : mw_random_binomial(random, *share / share_left, n_left);
        share_left -= *share;
        n_left -= drawn;
        *share = (double)drawn / n_draws;
    }
}

mw_status mw_redraw_samples(mw_run *run, const mw_samples *samples, mw_samples *redrawn)
{
    *redrawn = *samples;
    if (!samples->are_counts)
        return MW_OK;
    MW_NEW_UNSET(run, redrawn->observations, samples->count);
    memcpy(redrawn->observations, samples->observations, samples->count * sizeof(mw_observation));
    for (size_t pair = 0; pair < samples->n_pairs; pair++) {
        redraw_pair(&run->random, redrawn, pair);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}
