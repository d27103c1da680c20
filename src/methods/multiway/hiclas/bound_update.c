#include "methods/multiway/hiclas/bound_update.h"

#include "methods/multiway/hiclas/update.h"

#include <stdlib.h>
#include <string.h>

/* An element's gain from having a bundle as users see it. */
typedef struct score {
    double gain;
    size_t element;
} score;

static int by_falling_gain(const void *first, const void *second)
{
    const score *a = first, *b = second;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return a->element < b->element ? -1 : 1;
}

/* Forbidden changes get a gain that outweighs all others. */
static void score_elements(const hc_work *work, int mode, hc_pattern bundle, score *scores)
{
    const hc_rules *rules = &work->problem->rules[mode];
    const size_t count = work->shape->extent[mode];
    double decisive = 0.0;
    for (size_t i = 0; i < count; i++)
        decisive += 2.0 * fabs(work->gains[i]);
    if (decisive == 0.0)
        decisive = 1.0;
    for (size_t position = 0; position < count; position++) {
        const size_t i = hc_in_order(rules, position);
        const hc_pattern pattern = work->model.patterns[mode][i];
        double gain = work->gains[i];
        if (rules->must && (rules->must[i] | ~rules->may[i]) & bundle)
            gain = rules->must[i] & bundle ? decisive : -decisive;
        else if (mw_hc_allows(work->shape, rules, i, pattern) &&
                 !mw_hc_allows(work->shape, rules, i, pattern ^ bundle))
            gain = pattern & bundle ? decisive : -decisive;
        scores[position] = (score){rules->flip ? -gain : gain, i};
    }
}

typedef struct stretch {
    size_t begin, end;
} stretch;

/* The stretch of `least` elements or more with the greatest gain. */
static stretch best_stretch(const score *scores, size_t count, size_t least)
{
    stretch best = {0, 0};
    double most = -INFINITY, to_end = 0.0, to_begin = 0.0, lowest = 0.0;
    size_t begin = 0;
    for (size_t end = 0; end <= count; end++) {
        if (end > 0)
            to_end += scores[end - 1].gain;
        if (end > least)
            to_begin += scores[end - least - 1].gain;
        if (to_begin < lowest) {
            lowest = to_begin;
            begin = end - least;
        }
        if (end >= least && to_end - lowest > most) {
            most = to_end - lowest;
            best = (stretch){begin, end};
        }
    }
    return best;
}

/* Moves the elements that gain, or else the best `least`, to the front. */
static stretch best_elements(score *scores, size_t count, size_t least)
{
    size_t n_gaining = 0;
    for (size_t i = 0; i < count; i++) {
        const score next = scores[i];
        if (next.gain > 0.0) {
            scores[i] = scores[n_gaining];
            scores[n_gaining++] = next;
        }
    }
    if (n_gaining < least)
        qsort(scores + n_gaining, count - n_gaining, sizeof *scores, by_falling_gain);
    return (stretch){0, MW_MAX(n_gaining, least)};
}

mw_status mw_hc_follow_gains_within_rules(hc_work *work, int mode, int bundle, bool *gained)
{
    const hc_rules *rules = &work->problem->rules[mode];
    const size_t count = work->shape->extent[mode];
    const hc_pattern bit = mw_bit((size_t)bundle);
    score *scores;
    MW_NEW_UNSET(work->run, scores, count);
    score_elements(work, mode, bit, scores);
    const size_t least = rules->counted & bit ? rules->least_ones : 0;
    const stretch members = rules->consecutive & bit ? best_stretch(scores, count, least)
                                                     : best_elements(scores, count, least);
    double gain = 0.0;
    for (size_t k = 0; k < count; k++) {
        hc_pattern *pattern = &work->model.patterns[mode][scores[k].element];
        const bool member = k >= members.begin && k < members.end;
        if (member != (((*pattern ^ rules->flip) & bit) != 0)) {
            *pattern ^= bit;
            gain += member ? scores[k].gain : -scores[k].gain;
        }
    }
    *gained |= gain > 0.0;
    work->effort += 12.0 * (double)count;
    mw_release(work->run, scores);
    return MW_OK;
}

/* Patterns that meet all structures at once: equal stretches for a partition, and else all ones. */
static void restart_rows(hc_work *work, int mode)
{
    const hc_rules *rules = &work->problem->rules[mode];
    const size_t count = work->shape->extent[mode];
    int32_t parts[HC_MAX_RANK];
    size_t n_parts = 0;
    for (hc_pattern rest = rules->partition; rest; rest &= rest - 1)
        parts[n_parts++] = mw_lowest_bit(rest);
    mw_random_shuffle(&work->run->random, parts, n_parts);
    for (size_t position = 0; position < count; position++) {
        const size_t i = hc_in_order(rules, position);
        hc_pattern pattern = mw_low_bits(work->shape->rank[mode]) & ~rules->partition;
        if (n_parts)
            pattern |= mw_bit((size_t)parts[position * n_parts / count]);
        if (mw_hc_allows(work->shape, rules, i, pattern ^ rules->flip))
            work->model.patterns[mode][i] = pattern ^ rules->flip;
    }
}

/* Offers every element the part `bundle`. Going both ways lets a boundary move far in one call. */
static void offer_part(hc_work *work, int mode, hc_pattern bundle, hc_pattern *offered,
                       double *losses)
{
    const hc_rules *rules = &work->problem->rules[mode];
    const size_t count = work->shape->extent[mode];
    hc_pattern *patterns = work->model.patterns[mode];
    for (size_t i = 0; i < count; i++)
        offered[i] = (((patterns[i] ^ rules->flip) & ~rules->partition) | bundle) ^ rules->flip;
    MW_DISPATCH(work->run, mw_hc_measure)(&work->rows[mode], patterns, work->losses, work->missed);
    MW_DISPATCH(work->run, mw_hc_measure)(&work->rows[mode], offered, losses, work->missed);
    for (size_t step = 0; step < 2 * count; step++) {
        const size_t i = hc_in_order(rules, step < count ? step : 2 * count - 1 - step);
        if (losses[i] < work->losses[i] && patterns[i] != offered[i]) {
            mw_hc_try_pattern(work->shape, rules, patterns, count, i, offered[i]);
            work->effort += 4.0 * (double)count;
        }
    }
}

mw_status mw_hc_update_tied_rows(hc_work *work, int mode)
{
    const hc_rules *rules = &work->problem->rules[mode];
    if (!hc_shapes_rows(rules))
        return MW_OK;
    const size_t count = work->shape->extent[mode], mark = mw_mark(work->run);
    hc_pattern *patterns = work->model.patterns[mode], *spare;
    double *losses, loss;
    MW_NEW(work->run, spare, hc_padded(count));
    MW_NEW(work->run, losses, hc_padded(count));

    /* The best patterns for separate rows often meet the other rules too. */
    const bool was_valid = mw_hc_count_violations(work->shape, rules, patterns, count) == 0;
    memcpy(spare, patterns, count * sizeof *patterns);
    MW_TRY(mw_hc_solve_mode(work, mode, &loss));
    if (mw_hc_count_violations(work->shape, rules, patterns, count) > 0) {
        if (was_valid)
            memcpy(patterns, spare, count * sizeof *patterns);
        else
            restart_rows(work, mode);
        for (hc_pattern rest = rules->partition; rest; rest &= rest - 1) {
            MW_TRY(mw_poll(work->run));
            offer_part(work, mode, rest & -rest, spare, losses);
        }
    }
    mw_rewind(work->run, mark);
    return MW_OK;
}
