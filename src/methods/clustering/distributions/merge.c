/* The mean of P_ij,kl over the pairs kl is the expected mid-rank of s_ij among all their values. So
 * one sweep over the sorted values gives it for every pair, with no table of pairs by pairs. */
#include "methods/clustering/distributions/merge.h"

#include <math.h>

/* Probabilities this close differ by rounding alone. */
static const double TIED = 1e-11;

enum { NO_PAIR = MW_MISSING_CODE };

/* An observation without its value, so that a sweep reads less. */
typedef struct ranked {
    double share;
    uint32_t pair, rank;
} ranked;

typedef struct standing {
    double mass;  /* 0 unless the pair is current */
    double score; /* P_ij,.. times the mass of all current pairs */
} standing;

typedef struct merger {
    const mw_samples *samples;
    size_t n;
    ranked *current;
    size_t n_current;
    standing *pairs;
    double total_mass;
    int32_t *held; /* for two clusters, at mw_pair_of(): the pair whose distribution they keep */
    int32_t *clusters; /* each by its first drawn object, in rising order */
    size_t n_clusters;
} merger;

static mw_status prepare(mw_run *run, const mw_drawn *drawn, merger *job)
{
    const mw_samples *samples = job->samples;
    job->n = job->n_clusters = drawn->count;
    job->n_current = samples->count;
    MW_NEW_UNSET(run, job->current, samples->count);
    MW_NEW(run, job->pairs, samples->n_pairs);
    MW_NEW(run, job->held, job->n * (job->n - 1) / 2);
    MW_NEW(run, job->clusters, job->n);
    for (size_t a = 0; a < job->n; a++) {
        job->clusters[a] = (int32_t)a;
        for (size_t b = 0; b < a; b++) {
            const size_t pair = mw_pair_of(drawn->object[a], drawn->object[b]);
            const bool is_observed = mw_is_observed(samples, pair);
            job->held[mw_pair_of(a, b)] = is_observed ? (int32_t)pair : NO_PAIR;
            job->pairs[pair].mass = is_observed ? drawn->mass[a] * drawn->mass[b] : 0;
        }
    }
    const mw_observation *all = samples->observations;
    for (uint32_t i = 0, rank = 0; i < samples->count; i++) {
        rank += i > 0 && all[i].value != all[i - 1].value;
        job->current[i] = (ranked){all[i].share, all[i].pair, rank};
    }
    return MW_OK;
}

/* Adds to the scores, which are zero, and drops the values of pairs that are no longer current. */
static void sweep(merger *job)
{
    ranked *kept = job->current;
    standing *pairs = job->pairs;
    double below = 0;
    for (const ranked *at = kept, *end = at + job->n_current; at < end;) {
        const ranked *tie = kept;
        const uint32_t rank = at->rank;
        double tied = 0;
        do {
            const double mass = pairs[at->pair].mass * at->share;
            tied += mass;
            *kept = *at++;
            kept += mass > 0;
        } while (at < end && at->rank == rank);
        for (; tie < kept; tie++)
            pairs[tie->pair].score += tie->share * (below + tied / 2);
        below += tied;
    }
    job->n_current = (size_t)(kept - job->current);
    job->total_mass = below;
}

/* Sets `join` to the places of two clusters, and returns their pair; NO_PAIR if none is left. */
static int32_t find_least(const merger *job, mw_join *join)
{
    int32_t least = NO_PAIR;
    double to_beat = INFINITY;
    *join = (mw_join){0, 1};
    for (size_t b = 1; b < job->n_clusters; b++)
        for (size_t a = 0; a < b; a++) {
            const int32_t pair = job->held[mw_pair_of(job->clusters[b], job->clusters[a])];
            if (pair != NO_PAIR && job->pairs[pair].score < to_beat) {
                to_beat = job->pairs[pair].score - TIED * job->total_mass;
                least = pair;
                *join = (mw_join){(int32_t)a, (int32_t)b};
            }
        }
    return least;
}

/* Definition 3. An even chance is settled by the comparison with all current pairs. */
static bool is_larger(const merger *job, int32_t first, int32_t second)
{
    if (first == NO_PAIR || second == NO_PAIR)
        return first == NO_PAIR;
    const double lead = mw_order_probability(job->samples, first, second) - 0.5;
    if (fabs(lead) > TIED)
        return lead > 0;
    return job->pairs[first].score > job->pairs[second].score + TIED * job->total_mass;
}

static void retire(const merger *job, int32_t pair)
{
    if (pair != NO_PAIR)
        job->pairs[pair].mass = 0;
}

static void unite(merger *job, int32_t a, int32_t b)
{
    size_t n_left = 0;
    retire(job, job->held[mw_pair_of(a, b)]);
    for (size_t place = 0; place < job->n_clusters; place++) {
        const int32_t other = job->clusters[place];
        if (other != b)
            job->clusters[n_left++] = other;
        if (other == a || other == b)
            continue;
        int32_t *kept = &job->held[mw_pair_of(a, other)];
        const int32_t rival = job->held[mw_pair_of(b, other)];
        const bool yields = is_larger(job, *kept, rival);
        retire(job, yields ? *kept : rival);
        *kept = yields ? rival : *kept;
    }
    job->n_clusters = n_left;
    for (size_t pair = 0; pair < job->samples->n_pairs; pair++)
        job->pairs[pair].score = 0;
}

static mw_ordered_merge describe(const merger *job, int32_t pair)
{
    int32_t b = 1;
    while (mw_pair_of(b + 1, 0) <= (size_t)pair)
        b++;
    return (mw_ordered_merge){pair - (int32_t)mw_pair_of(b, 0), b,
                              job->pairs[pair].score / job->total_mass};
}

static bool is_all_zero(const mw_samples *samples, int32_t pair)
{
    return mw_quantile_of_pair(samples, pair, 1) == 0 && mw_mean_of_pair(samples, pair) == 0;
}

mw_status mw_grow_ordered_tree(mw_run *run, const mw_samples *samples, const mw_drawn *drawn,
                               mw_ordered_tree *grown)
{
    merger job = {samples};
    mw_join *joins;
    double *heights;
    *grown = (mw_ordered_tree){.n_distinct = drawn->count};
    MW_NEW(run, grown->merges, drawn->count);
    MW_NEW(run, joins, drawn->count);
    const size_t mark = mw_mark(run);
    MW_NEW(run, heights, samples->n_pairs);
    MW_TRY(prepare(run, drawn, &job));
    for (size_t m = 0; m + 1 < job.n; m++) {
        mw_join places;
        sweep(&job);
        for (size_t pair = 0; m == 0 && pair < samples->n_pairs; pair++)
            heights[pair] = job.pairs[pair].score / job.total_mass;
        const int32_t pair = find_least(&job, &places);
        joins[m] = (mw_join){job.clusters[places.a], job.clusters[places.b], 1};
        if (pair == NO_PAIR) {
            grown->unlinked = drawn->object[joins[m].b];
        } else {
            joins[m].height = heights[pair];
            grown->merges[m] = describe(&job, pair);
            grown->n_distinct -= is_all_zero(samples, pair);
        }
        unite(&job, joins[m].a, joins[m].b);
        MW_TRY(mw_poll(run));
    }
    mw_rewind(run, mark);
    return mw_tree_of_joins(run, job.n, joins, &grown->tree);
}
