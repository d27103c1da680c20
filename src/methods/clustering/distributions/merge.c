/* A pair's score is the mass of the current values below its own. A merge lowers no score by more
 * than the mass that it retires, so only the few pairs that could then be the least are scored
 * again. */
#include "methods/clustering/distributions/merge.h"

#include "core/parallel.h"
#include "methods/clustering/distributions/pool.h"

#include <math.h>

/* Probabilities this close differ by rounding alone. */
static const double TIED = 1e-11;

/* Taking pairs out leaves rounding errors, so the pool is filled afresh at this share of its mass.
 */
static const double REFILL_AT = 1.0 / 16;

enum {
    NO_PAIR = MW_MISSING_CODE,
    ENTRIES_A_BLOCK = 1 << 12,
    LINKS_A_BAND = 1 << 12,
    MOST_BANDS = 8
};

typedef struct merger {
    const mw_samples *samples;
    size_t n;
    mw_value_pool pool;
    double filled, retired; /* the pool's mass when it was last filled; and what it has ever lost */
    double *mass;           /* of each pair */
    /* For two clusters, at mw_pair_of(): the pair whose distribution they keep, and a lower bound
     * on its score plus what had been retired by then. */
    int32_t *held;
    double *stamped;
    int32_t *clusters; /* each by its first drawn object, in rising order */
    size_t n_clusters;
    int32_t a, b; /* the clusters that are being united */
    bool *yields; /* for each place: whether a's distribution to that cluster gives way to b's */
} merger;

static size_t pairs_per_block(const mw_samples *samples)
{
    return 1 + ENTRIES_A_BLOCK * samples->n_pairs / (1 + samples->start[samples->n_pairs]);
}

static void fill_pool(merger *job)
{
    for (size_t b = 1; b < job->n_clusters; b++)
        for (size_t a = 0; a < b; a++) {
            const int32_t pair = job->held[mw_pair_of(job->clusters[b], job->clusters[a])];
            if (pair != NO_PAIR)
                mw_pool_pair(&job->pool, pair, job->mass[pair]);
        }
    mw_total_value_pool(&job->pool);
    job->filled = job->pool.total;
}

static mw_status score_links(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const merger *job = argument;
    for (size_t link = begin; link < end; link++)
        job->stamped[link] = job->held[link] == NO_PAIR
                                 ? INFINITY
                                 : mw_least_mass_below_pair(&job->pool, job->held[link]);
    return MW_OK;
}

static mw_status prepare(mw_run *run, const mw_drawn *drawn, merger *job)
{
    const mw_samples *samples = job->samples;
    const size_t n_links = drawn->count * (drawn->count - 1) / 2;
    job->n = job->n_clusters = drawn->count;
    MW_TRY(mw_new_value_pool(run, samples, &job->pool));
    MW_NEW(run, job->mass, samples->n_pairs);
    MW_NEW_UNSET(run, job->held, n_links);
    MW_NEW_UNSET(run, job->stamped, n_links);
    MW_NEW(run, job->clusters, job->n);
    MW_NEW(run, job->yields, job->n);
    for (size_t a = 0; a < job->n; a++) {
        job->clusters[a] = (int32_t)a;
        for (size_t b = 0; b < a; b++) {
            const size_t pair = mw_pair_of(drawn->object[a], drawn->object[b]);
            job->held[mw_pair_of(a, b)] = mw_is_observed(samples, pair) ? (int32_t)pair : NO_PAIR;
            job->mass[pair] = drawn->mass[a] * drawn->mass[b];
        }
    }
    fill_pool(job);
    return mw_parallel_for(run, n_links, pairs_per_block(samples), score_links, job);
}

typedef struct contender {
    int32_t pair, a, b; /* and the clusters that hold it */
    double to_beat;
} contender;

/* The triangle of links, in bands of about equal area. */
typedef struct contest {
    const merger *job;
    size_t n_bands;
    contender least[MOST_BANDS];
} contest;

static size_t first_row_of(const contest *search, size_t band)
{
    return (size_t)((double)search->job->n_clusters * sqrt((double)band / (double)search->n_bands));
}

static mw_status search_band(mw_run *run, void *argument, size_t band, size_t next_band)
{
    (void)run;
    contest *search = argument;
    const merger *job = search->job;
    const double margin = TIED * job->pool.total, rounding = TIED * job->retired;
    contender least = {NO_PAIR, .to_beat = INFINITY};
    double suspect_below = INFINITY;
    for (size_t b = first_row_of(search, band), end = first_row_of(search, next_band); b < end;
         b++) {
        const size_t first = mw_pair_of(job->clusters[b], 0);
        double *stamped = job->stamped + first;
        for (const int32_t *a = job->clusters; a < job->clusters + b; a++) {
            if (stamped[*a] >= suspect_below)
                continue;
            const int32_t pair = job->held[first + *a];
            stamped[*a] = mw_least_mass_below_pair(&job->pool, pair) + job->retired;
            if (stamped[*a] >= suspect_below)
                continue;
            const double score = mw_mass_below_pair(&job->pool, pair);
            if (score < least.to_beat) {
                least = (contender){pair, *a, job->clusters[b], score - margin};
                suspect_below = least.to_beat + job->retired + rounding;
            }
        }
    }
    search->least[band] = least;
    return MW_OK;
}

/* Its pair is NO_PAIR if none is left. */
static mw_status find_least(mw_run *run, const merger *job, contender *least)
{
    const size_t n_links = job->n_clusters * job->n_clusters / 2;
    contest search = {job, MW_MIN(MOST_BANDS, 1 + n_links / LINKS_A_BAND)};
    MW_TRY(mw_parallel_for(run, search.n_bands, 1, search_band, &search));
    *least = (contender){NO_PAIR, job->clusters[0], job->clusters[1], INFINITY};
    for (size_t band = 0; band < search.n_bands; band++)
        if (search.least[band].to_beat + TIED * job->pool.total < least->to_beat)
            *least = search.least[band];
    return MW_OK;
}

/* Definition 3. An even chance is settled by the comparison with all current pairs. */
static bool is_larger(const merger *job, int32_t first, int32_t second)
{
    if (first == NO_PAIR || second == NO_PAIR)
        return first == NO_PAIR;
    const double lead = mw_order_probability(job->samples, first, second) - 0.5;
    if (fabs(lead) > TIED)
        return lead > 0;
    return mw_mass_below_pair(&job->pool, first) >
           mw_mass_below_pair(&job->pool, second) + TIED * job->pool.total;
}

static mw_status compare_links(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const merger *job = argument;
    for (size_t place = begin; place < end; place++) {
        const int32_t other = job->clusters[place];
        job->yields[place] = other != job->a && other != job->b &&
                             is_larger(job, job->held[mw_pair_of(job->a, other)],
                                       job->held[mw_pair_of(job->b, other)]);
    }
    return MW_OK;
}

static void retire(merger *job, size_t link)
{
    const int32_t pair = job->held[link];
    if (pair == NO_PAIR)
        return;
    mw_pool_pair(&job->pool, pair, -job->mass[pair]);
    job->retired += job->mass[pair];
}

static mw_status unite(mw_run *run, merger *job, int32_t a, int32_t b)
{
    size_t n_left = 0;
    job->a = a;
    job->b = b;
    MW_TRY(
        mw_parallel_for(run, job->n_clusters, pairs_per_block(job->samples), compare_links, job));
    retire(job, mw_pair_of(a, b));
    for (size_t place = 0; place < job->n_clusters; place++) {
        const int32_t other = job->clusters[place];
        if (other != b)
            job->clusters[n_left++] = other;
        if (other == a || other == b)
            continue;
        const size_t own = mw_pair_of(a, other), rival = mw_pair_of(b, other);
        const size_t kept = job->yields[place] ? rival : own;
        retire(job, own + rival - kept);
        job->held[own] = job->held[kept];
        job->stamped[own] = job->stamped[kept];
    }
    job->n_clusters = n_left;
    mw_total_value_pool(&job->pool);
    if (job->pool.total < REFILL_AT * job->filled) {
        mw_empty_value_pool(&job->pool);
        fill_pool(job);
    }
    return MW_OK;
}

static mw_ordered_merge describe(const merger *job, int32_t pair)
{
    int32_t b = 1;
    while (mw_pair_of(b + 1, 0) <= (size_t)pair)
        b++;
    return (mw_ordered_merge){pair - (int32_t)mw_pair_of(b, 0), b,
                              mw_mass_below_pair(&job->pool, pair) / job->pool.total};
}

static bool is_all_zero(const mw_samples *samples, int32_t pair)
{
    return mw_quantile_of_pair(samples, pair, 1) == 0 && mw_mean_of_pair(samples, pair) == 0;
}

/* Among all the drawn pairs. A join that no pair decided keeps its height. */
static void set_heights(merger *job, const mw_ordered_merge *merges, mw_join *joins)
{
    mw_empty_value_pool(&job->pool);
    for (size_t pair = 0; pair < job->samples->n_pairs; pair++)
        if (job->mass[pair] > 0)
            mw_pool_pair(&job->pool, pair, job->mass[pair]);
    mw_total_value_pool(&job->pool);
    for (size_t m = 0; m + 1 < job->n; m++)
        if (merges[m].a != merges[m].b)
            joins[m].height = mw_mass_below_pair(&job->pool, mw_pair_of(merges[m].a, merges[m].b)) /
                              job->pool.total;
}

mw_status mw_grow_ordered_tree(mw_run *run, const mw_samples *samples, const mw_drawn *drawn,
                               mw_ordered_tree *grown)
{
    merger job = {samples};
    mw_join *joins;
    *grown = (mw_ordered_tree){.n_distinct = drawn->count};
    MW_NEW(run, grown->merges, drawn->count);
    MW_NEW(run, joins, drawn->count);
    const size_t mark = mw_mark(run);
    MW_TRY(prepare(run, drawn, &job));
    for (size_t m = 0; m + 1 < job.n; m++) {
        contender least;
        MW_TRY(find_least(run, &job, &least));
        const int32_t pair = least.pair;
        joins[m] = (mw_join){least.a, least.b, 1};
        if (pair == NO_PAIR) {
            grown->unlinked = drawn->object[joins[m].b];
        } else {
            grown->merges[m] = describe(&job, pair);
            grown->n_distinct -= is_all_zero(samples, pair);
        }
        MW_TRY(unite(run, &job, joins[m].a, joins[m].b));
    }
    set_heights(&job, grown->merges, joins);
    mw_rewind(run, mark);
    return mw_tree_of_joins(run, job.n, joins, &grown->tree);
}
