#include "methods/clustering/communities/pieces.h"

#include <string.h>

#include "core/parallel.h"
#include "methods/clustering/communities/mover.h"
#include "methods/clustering/communities/partition.h"

/* Clusters are cut independently, so the tour can be dealt out by cluster. */
enum { HANDS_A_THREAD = 4, DEALS_A_HAND = 32 };

typedef struct cutter {
    mw_mover pieces;
    const int32_t *cluster;
    mw_link_tallies tallies;
    mw_members hands; /* the vertices of each, in the tour's order */
} cutter;

/* Another thread may be changing the pieces of other clusters, so it does not read them. */
static inline size_t tally_own_cluster(const mw_mover *m, const int32_t *cluster, int32_t v)
{
    const mw_network g = m->network;
    const int32_t own = cluster[v];
    size_t count = 0;
    for (size_t arc = g.start[v], end = g.start[v + 1]; arc < end; arc++)
        if (cluster[g.neighbour[arc]] == own)
            count = mw_tally_link(m->tally, count, m->cluster[g.neighbour[arc]],
                                  mw_arc_weight(&g, arc));
    return count;
}

static mw_status cut_hand(mw_run *run, void *argument, size_t hand, size_t end)
{
    const cutter *job = argument;
    const int32_t *vertex = job->hands.vertex, last = job->hands.start[end];
    mw_mover m = job->pieces;
    m.tally = mw_own_link_tally(run, &job->tallies);
    for (int32_t i = job->hands.start[hand]; i < last; i++) {
        const int32_t v = vertex[i];
        mw_prefetch_arcs(&m.network, vertex + i, last - i, job->cluster, NULL);
        if (m.volume[v] != m.network.degree[v])
            continue;
        const size_t count = tally_own_cluster(&m, job->cluster, v);
        const double cost = m.network.penalty * (double)m.network.degree[v];
        mw_shift_vertex(&m, v, mw_choose_cluster(&m, count, cost, v, 0.0).cluster);
    }
    return MW_OK;
}

/* Clusters with close numbers often share cache lines, and so go to the same hand. */
static mw_status deal_tour(mw_run *run, mw_tour tour, const int32_t *cluster, int32_t n_hands,
                           mw_members *hands)
{
    int32_t *hand;
    MW_NEW_UNSET(run, hand, (size_t)tour.count);
    int32_t highest = 0;
    for (int32_t i = 0; i < tour.count; i++) {
        hand[i] = cluster[tour.vertex[i]];
        highest = MW_MAX(highest, hand[i]);
    }
    const int32_t together = highest / (DEALS_A_HAND * n_hands) + 1;
    for (int32_t i = 0; i < tour.count; i++)
        hand[i] = hand[i] / together % n_hands;
    MW_TRY(mw_list_members(run, hand, tour.count, n_hands, hands));
    for (int32_t i = 0; i < tour.count; i++)
        hands->vertex[i] = tour.vertex[hands->vertex[i]];
    return MW_OK;
}

mw_status mw_find_pieces(mw_run *run, const mw_network *network, mw_tour tour,
                         const int32_t *cluster, int32_t *piece)
{
    const size_t mark = mw_mark(run);
    const bool is_shared = mw_is_worth_sharing(network) && run->n_threads > 1;
    const int32_t n_hands = is_shared ? HANDS_A_THREAD * run->n_threads : 1;
    cutter job = {{*network, piece, .prefers_last = tour.prefers_last},
                  cluster,
                  .hands = {(int32_t[]){0, tour.count}, tour.vertex}};
    mw_set_singletons(piece, network->n);
    MW_NEW_UNSET(run, job.pieces.volume, (size_t)network->n);
    memcpy(job.pieces.volume, network->degree, (size_t)network->n * sizeof *network->degree);
    MW_TRY(mw_new_link_tallies(run, network->n, is_shared, &job.tallies));
    if (is_shared)
        MW_TRY(deal_tour(run, tour, cluster, n_hands, &job.hands));
    MW_TRY(mw_parallel_for(run, (size_t)n_hands, 1, cut_hand, &job));
    mw_rewind(run, mark);
    return MW_OK;
}
