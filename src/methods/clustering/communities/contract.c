#include "methods/clustering/communities/contract.h"

#include <string.h>

#include "core/parallel.h"
#include "methods/clustering/communities/partition.h"
#include "methods/clustering/communities/prefetch.h"
#include "methods/clustering/communities/tally.h"

/* How many arcs a cluster keeps is not known beforehand. Each part of a wave gets room for the most
 * that it could keep, and the gaps are closed before the next wave, which spares memory. */
enum { PARTS_A_WAVE = 32 };

/* Clusters `first` to `last` - 1, and their arcs. */
typedef struct part {
    int32_t first, last;
    uint32_t begin, end;
} part;

typedef struct contraction {
    const mw_network *fine;
    const int32_t *cluster;
    mw_members members;
    mw_link_tallies tallies;
    mw_network coarse;
    part wave[PARTS_A_WAVE];
} contraction;

static mw_status contract_part(mw_run *run, void *argument, size_t number, size_t end)
{
    (void)end;
    contraction *job = argument;
    const mw_network fine = *job->fine, coarse = job->coarse;
    const mw_members members = job->members;
    const mw_link_tally tally = mw_own_link_tally(run, &job->tallies);
    const part own = job->wave[number];
    uint32_t arc = own.begin;
    for (int32_t c = own.first; c < own.last; c++) {
        size_t count = 0;
        int64_t degree = 0;
        tally.link[c] = 1; /* keeps the cluster off its own list */
        for (int32_t i = members.start[c]; i < members.start[c + 1]; i++) {
            mw_prefetch_arcs(&fine, members.vertex + i, fine.n - i, job->cluster, NULL);
            count = mw_tally_arcs(&fine, members.vertex[i], job->cluster, tally, count);
            degree += fine.degree[members.vertex[i]];
        }
        tally.link[c] = 0;
        coarse.start[c] = arc;
        coarse.degree[c] = degree;
        for (size_t i = 0; i < count; i++, arc++) {
            const int32_t other = tally.touched[i];
            coarse.neighbour[arc] = other;
            coarse.weight[arc] = (float)tally.link[other];
            tally.link[other] = 0;
        }
    }
    job->wave[number].end = arc;
    return MW_OK;
}

/* Plans the wave that follows `done`, and returns its number of parts. Until a cluster is
 * contracted, its coarse `start` holds its members' number of arcs. */
static size_t plan_wave(contraction *job, part done)
{
    const mw_network coarse = job->coarse;
    size_t count = 0;
    for (; count < PARTS_A_WAVE && done.last < coarse.n; count++) {
        done = (part){done.last, done.last, done.end, done.end};
        for (size_t work = 0; work < MW_BLOCK_ARCS && done.last < coarse.n; done.last++) {
            work += coarse.start[done.last];
            done.end += MW_MIN(coarse.start[done.last], (uint32_t)coarse.n);
        }
        job->wave[count] = done;
    }
    return count;
}

/* Moves the part's arcs down to `arc`. */
static part close_gap(mw_network coarse, part own, uint32_t arc)
{
    const uint32_t count = own.end - own.begin;
    memmove(coarse.neighbour + arc, coarse.neighbour + own.begin, count * sizeof *coarse.neighbour);
    memmove(coarse.weight + arc, coarse.weight + own.begin, count * sizeof *coarse.weight);
    for (int32_t c = own.first; c < own.last; c++)
        coarse.start[c] -= own.begin - arc;
    return (part){own.first, own.last, arc, arc + count};
}

static mw_status contract_in_waves(mw_run *run, contraction *job)
{
    const mw_network fine = *job->fine, coarse = job->coarse;
    for (int32_t v = 0; v < fine.n; v++)
        if (job->cluster[v] < coarse.n)
            coarse.start[job->cluster[v]] += fine.start[v + 1] - fine.start[v];
    part done = {0};
    while (done.last < coarse.n) {
        const size_t n_parts = plan_wave(job, done);
        MW_TRY(mw_parallel_for(run, n_parts, 1, contract_part, job));
        for (size_t i = 0; i < n_parts; i++)
            done = close_gap(coarse, job->wave[i], done.end);
    }
    coarse.start[coarse.n] = done.end;
    return MW_OK;
}

static mw_status contract_at_once(mw_run *run, contraction *job)
{
    job->wave[0] = (part){.last = job->coarse.n};
    MW_TRY(contract_part(run, job, 0, 1));
    job->coarse.start[job->coarse.n] = job->wave[0].end;
    return mw_poll(run);
}

mw_status mw_contract_network(mw_run *run, const mw_network *fine, const int32_t *cluster,
                              int32_t n_clusters, mw_network *coarse)
{
    const size_t n = (size_t)n_clusters;
    const size_t most_arcs = MW_MIN(mw_count_arcs(fine), n * n);
    *coarse = (mw_network){.n = n_clusters, .total = fine->total, .penalty = fine->penalty};
    MW_NEW(run, coarse->start, n + 1);
    MW_NEW_UNSET(run, coarse->degree, n);
    MW_NEW_UNSET(run, coarse->neighbour, most_arcs);
    MW_NEW_UNSET(run, coarse->weight, most_arcs);

    const size_t mark = mw_mark(run);
    const bool is_shared = mw_is_worth_sharing(fine) && run->n_threads > 1;
    contraction job = {fine, cluster, .coarse = *coarse};
    MW_TRY(mw_list_members(run, cluster, fine->n, fine->n, &job.members));
    MW_TRY(mw_new_link_tallies(run, n_clusters, is_shared, &job.tallies));
    MW_TRY(is_shared ? contract_in_waves(run, &job) : contract_at_once(run, &job));
    mw_rewind(run, mark);
    return MW_OK;
}
