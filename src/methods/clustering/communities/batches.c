#include "methods/clustering/communities/batches.h"

#include <string.h>

#include "core/parallel.h"

enum {
    LEAST_ARCS = 3 << 18, /* a network that fits the cache is quicker one vertex at a time */
    BLOCK_ARCS = 4096,
    LEAST_BLOCKS = 8, /* of a batch */
    MOST_BLOCKS = 64,
    /* Vertices of one batch do not see each other's moves, so it is a small part of a network. */
    LEAST_BATCHES = 64,
    COPIED_SHARE = 32, /* a shorter tour does not repay the copies */
    ARCS_AHEAD = 32,
    SAMPLES = 16,
    ALONE = -1,
};

typedef struct proposal {
    int32_t from, to;
    float lead;
    int64_t degree, gap; /* by which the volume of `to` exceeded that of `from` */
} proposal;

typedef struct move {
    int32_t vertex, from, to;
    int64_t degree;
} move;

/* Reading what another core has just written is slow. So each helping thread weighs against its own
 * copy of the partition, in which it repeats the moves. */
typedef struct copy {
    int32_t *cluster;
    int64_t *volume;
    bool is_made;
    size_t n_moves;
} copy;

/* The batches, counted modulo 256, that last changed a cluster. A mix-up costs only a weighing. */
typedef struct stamps {
    uint8_t left, joined;
} stamps;

typedef struct batch {
    const int32_t *vertex;
    size_t count;
    proposal *proposals;
} batch;

typedef struct batch_job {
    mw_mover mover;
    const mw_link_tallies *tallies;
    mw_schedule *visits;
    batch weighed, moved;
    move *moves;
    size_t n_moves;
    int32_t *movers, n_movers; /* of the last batch */
    copy *copies;              /* by worker; the caller's has no arrays */
} batch_job;

bool mw_fills_batches(const mw_network *network, mw_tour tour)
{
    return mw_count_arcs(network) >= LEAST_ARCS && tour.count >= network->n / COPIED_SHARE &&
           (size_t)tour.count >= mw_vertices_for(network, (size_t)LEAST_BLOCKS * BLOCK_ARCS);
}

static void repeat_move(int32_t *cluster, int64_t *volume, move made)
{
    cluster[made.vertex] = made.to;
    volume[made.from] -= made.degree;
    volume[made.to] += made.degree;
}

static mw_mover own_mover(const mw_run *run, const batch_job *job)
{
    mw_mover m = job->mover;
    copy own = job->copies[run->worker];
    m.tally = mw_own_link_tally(run, job->tallies);
    if (!own.cluster)
        return m;
    if (!own.is_made) {
        memcpy(own.cluster, m.cluster, (size_t)m.network.n * sizeof *m.cluster);
        memcpy(own.volume, m.volume, (size_t)m.network.n * sizeof *m.volume);
        own.n_moves = job->n_moves;
    }
    for (size_t i = own.n_moves; i < job->n_moves; i++)
        repeat_move(own.cluster, own.volume, job->moves[i]);
    if (!own.is_made || own.n_moves < job->n_moves)
        job->copies[run->worker] = (copy){own.cluster, own.volume, true, job->n_moves};
    m.cluster = own.cluster;
    m.volume = own.volume;
    return m;
}

/* The cluster at the end of each arc of the vertices. Loops of independent loads wait for many
 * cache misses at once. */
static mw_status look_up_ends(mw_run *run, const mw_mover *m, batch b, int32_t **clusters)
{
    const mw_network g = m->network;
    size_t n_arcs = 0;
    for (size_t i = 0; i < b.count; i++) {
        const size_t first = g.start[b.vertex[i]], end = g.start[b.vertex[i] + 1];
        __builtin_prefetch(g.neighbour + first);
        __builtin_prefetch(g.neighbour + (first + end) / 2);
        __builtin_prefetch(g.neighbour + end - 1);
        __builtin_prefetch(g.degree + b.vertex[i]);
        __builtin_prefetch(m->cluster + b.vertex[i]);
        if (g.weight)
            __builtin_prefetch(g.weight + first);
        n_arcs += end - first;
    }
    int32_t *ends;
    MW_NEW_UNSET(run, ends, n_arcs + ARCS_AHEAD);
    memset(ends + n_arcs, 0, ARCS_AHEAD * sizeof *ends);
    for (size_t i = 0, at = 0; i < b.count; i++) {
        const size_t first = g.start[b.vertex[i]], count = g.start[b.vertex[i] + 1] - first;
        memcpy(ends + at, g.neighbour + first, count * sizeof *ends);
        at += count;
    }
    for (size_t at = 0; at < n_arcs; at++)
        ends[at] = m->cluster[ends[at]];
    *clusters = ends;
    return MW_OK;
}

static mw_status weigh_vertices(mw_run *run, mw_mover m, batch b)
{
    int32_t *ends;
    const bool is_scattered = m.n_clusters >= MW_CACHED_VERTICES;
    MW_TRY(look_up_ends(run, &m, b, &ends));
    for (size_t i = 0; i < b.count; i++) {
        const int32_t v = b.vertex[i];
        size_t count = 0;
        mw_begin_visit(&m, v);
        for (size_t arc = m.network.start[v], end = m.network.start[v + 1]; arc < end; arc++) {
            if (is_scattered) {
                __builtin_prefetch(m.tally.link + ends[ARCS_AHEAD]);
                __builtin_prefetch(m.volume + ends[ARCS_AHEAD]);
            }
            count = mw_tally_link(m.tally, count, *ends++, mw_arc_weight(&m.network, arc));
        }
        const mw_cluster_choice best = mw_end_visit(&m, v, count);
        b.proposals[i] = (proposal){m.cluster[v], best.gain < 0.0 ? ALONE : best.cluster,
                                    (float)(best.gain - best.runner_up), m.network.degree[v],
                                    m.volume[best.cluster] - m.volume[m.cluster[v]]};
    }
    return MW_OK;
}

/* Of the last batch. It touches nothing that the weighing of the next one reads. */
static void follow_up_moves(batch_job *job)
{
    const mw_mover m = job->mover;
    const batch b = job->moved;
    if (b.count == 0)
        return;
    mw_schedule visits = *job->visits;
    for (size_t i = 0; i < b.count; i++)
        visits.lead[b.vertex[i]] = b.proposals[i].lead;
    const move *moves = job->moves + job->n_moves - job->n_movers;
    for (int32_t i = 0; i < job->n_movers; i++) {
        mw_prefetch_arcs(&m.network, job->movers + i, job->n_movers - i, m.cluster, visits.lead);
        mw_wake_neighbours(&m, moves[i].vertex, moves[i].from, &visits);
    }
    job->visits->next = visits.next;
    job->moved.count = 0;
}

/* The caller, whose cache holds the leads, follows up while the others begin. */
static mw_status work_on_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    batch_job *job = argument;
    const batch all = job->weighed;
    if (!job->copies[run->worker].cluster)
        follow_up_moves(job);
    proposal *own;
    MW_NEW_UNSET(run, own, end - begin);
    MW_TRY(weigh_vertices(run, own_mover(run, job), (batch){all.vertex + begin, end - begin, own}));
    memcpy(all.proposals + begin, own, (end - begin) * sizeof *own);
    return MW_OK;
}

/* Whether the move gains for certain: it has lost no link to its new cluster, won none to its old
 * one, and the volumes have not turned against it by much. */
static bool still_gains(const mw_mover *m, const proposal *p, const stamps *last, uint8_t stamp)
{
    if (p->to == ALONE)
        return false;
    const int64_t turn = m->volume[p->to] - m->volume[p->from] - p->gap;
    return (last[p->to].left != stamp) & (last[p->from].joined != stamp) &
           (2.0 * m->network.penalty * (double)p->degree * (double)turn <= p->lead);
}

/* Lists the places in the batch of the vertices that would move, and fetches what that changes. */
static size_t list_movers(const mw_mover *m, batch b, int32_t *places)
{
    size_t count = 0;
    for (size_t i = 0; i < b.count; i++) {
        const proposal *p = &b.proposals[i];
        places[count] = (int32_t)i;
        count += p->to != p->from;
        __builtin_prefetch(m->volume + MW_MAX(p->to, 0));
        __builtin_prefetch(m->volume + p->from);
        __builtin_prefetch(m->cluster + b.vertex[i]);
    }
    return count;
}

static void make_moves(batch_job *job, stamps *last, uint8_t stamp)
{
    mw_mover m = job->mover;
    const batch b = job->weighed;
    const size_t n_proposed = list_movers(&m, b, job->movers);
    int32_t count = 0;
    for (size_t i = 0; i < n_proposed; i++) {
        proposal *p = &b.proposals[job->movers[i]];
        move made = {b.vertex[job->movers[i]], p->from, p->to, p->degree};
        if (still_gains(&m, p, last, stamp)) {
            repeat_move(m.cluster, m.volume, made);
        } else {
            p->lead = mw_move_vertex(&m, made.vertex);
            made.to = m.cluster[made.vertex];
        }
        last[made.from].left = last[made.to].joined = stamp;
        job->moves[job->n_moves + (size_t)count] = made;
        job->movers[count] = made.vertex;
        count += made.to != made.from;
    }
    job->n_movers = count;
    job->n_moves += (size_t)count;
    job->mover.spare = m.spare;
    job->moved = b;
}

static mw_status make_room_for_copies(mw_run *run, size_t n, copy **copies)
{
    MW_NEW(run, *copies, (size_t)run->n_threads);
    for (int worker = 0; worker < run->n_threads; worker++) {
        if (worker == run->worker)
            continue;
        MW_NEW_UNSET(run, (*copies)[worker].cluster, n);
        MW_NEW_UNSET(run, (*copies)[worker].volume, n);
    }
    return MW_OK;
}

/* As many of the coming vertices as have about `n_arcs`, since a tour may be sorted by degree. */
static size_t size_batch(const mw_network *g, const int32_t *vertex, size_t most, size_t n_arcs)
{
    size_t sampled = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const int32_t v = vertex[i * most / SAMPLES];
        sampled += g->start[v + 1] - g->start[v];
    }
    return MW_MIN(most, n_arcs * SAMPLES / sampled + 1);
}

mw_status mw_make_round_in_batches(mw_run *run, mw_mover m, const mw_link_tallies *tallies,
                                   mw_schedule *visits)
{
    const size_t mark = mw_mark(run);
    const mw_tour tour = visits->now;
    const size_t affordable = mw_count_arcs(&m.network) / LEAST_BATCHES / BLOCK_ARCS;
    const size_t n_blocks = MW_MIN(MW_MAX(affordable, LEAST_BLOCKS), MOST_BLOCKS);
    const size_t most = mw_vertices_for(&m.network, n_blocks * BLOCK_ARCS);
    batch_job job = {m, tallies, .visits = visits};
    proposal *proposals;
    stamps *last;
    MW_NEW_UNSET(run, proposals, 2 * most);
    MW_NEW_UNSET(run, job.movers, most);
    MW_NEW_UNSET(run, job.moves, (size_t)tour.count);
    MW_NEW(run, last, (size_t)m.network.n);
    MW_TRY(make_room_for_copies(run, (size_t)m.network.n, &job.copies));
    for (size_t number = 1, done = 0; done < (size_t)tour.count; number++) {
        const size_t count = size_batch(&m.network, tour.vertex + done,
                                        MW_MIN(most, tour.count - done), n_blocks * BLOCK_ARCS);
        job.weighed = (batch){tour.vertex + done, count, proposals + number % 2 * most};
        MW_TRY(mw_parallel_for(run, count, mw_count_blocks(count, n_blocks), work_on_block, &job));
        follow_up_moves(&job);
        make_moves(&job, last, (uint8_t)number);
        done += count;
    }
    follow_up_moves(&job);
    visits->n_moves += job.n_moves;
    mw_rewind(run, mark);
    return MW_OK;
}
