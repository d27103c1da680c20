#include "methods/clustering/communities/moves.h"

#include <string.h>

#include "methods/clustering/communities/batches.h"
#include "methods/clustering/communities/link_table.h"
#include "methods/clustering/communities/partition.h"

enum {
    VISITS_BETWEEN_POLLS = 4096,
    LONG_TOUR_SHARE = 4,   /* a round over this part of the vertices repays a pass over all */
    TABLE_CELLS = 1 << 20, /* more would outgrow the cache */
    TABLE_DEGREE = 32,     /* the least mean degree at which a table pays */
    TABLE_CELLS_AN_ARC = 4,
};

static mw_status make_round(mw_run *run, mw_mover m, mw_schedule *visits)
{
    const mw_tour tour = visits->now;
    for (int32_t i = 0; i < tour.count; i++) {
        const int32_t v = tour.vertex[i];
        const int32_t left = m.cluster[v];
        mw_prefetch_arcs(&m.network, tour.vertex + i, tour.count - i, m.cluster, visits->lead);
        visits->lead[v] = mw_move_vertex(&m, v);
        if (m.cluster[v] != left) {
            mw_wake_neighbours(&m, v, left, visits);
            visits->n_moves++;
        }
        if ((i + 1) % VISITS_BETWEEN_POLLS == 0)
            MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

static void add_up_volumes(const mw_mover *m)
{
    const mw_network g = m->network;
    memset(m->volume, 0, (size_t)g.n * sizeof *m->volume);
    for (int32_t v = 0; v < g.n; v++)
        m->volume[m->cluster[v]] += g.degree[v];
}

static bool has_degree_for_table(const mw_network *network)
{
    return mw_count_arcs(network) >= (size_t)network->n * TABLE_DEGREE;
}

static bool suits_a_table(const mw_mover *m, mw_tour tour)
{
    const size_t width = mw_link_table_width(m->n_clusters);
    const size_t most_cells = MW_MIN(TABLE_CELLS, TABLE_CELLS_AN_ARC * mw_count_arcs(&m->network));
    return has_degree_for_table(&m->network) && width <= (size_t)tour.count &&
           width * (size_t)m->network.n <= most_cells;
}

/* Numbers without gaps keep the clusters' figures in the cache, and a table narrow. */
static bool repays_renumbering(const mw_network *network, mw_tour tour)
{
    const bool outgrows_cache = network->n >= MW_CACHED_VERTICES && mw_is_dense(network);
    return tour.count > network->n / LONG_TOUR_SHARE &&
           (outgrows_cache || has_degree_for_table(network));
}

static mw_status make_next_round(mw_run *run, mw_mover *m, const mw_link_tallies *tallies,
                                 bool is_first, mw_schedule *visits)
{
    const mw_network *network = &m->network;
    const bool renumbers = repays_renumbering(network, visits->now);
    if (renumbers)
        MW_TRY(mw_number_linked_clusters(run, network, m->cluster, &m->n_clusters));
    if (renumbers || is_first)
        add_up_volumes(m);
    if (renumbers && suits_a_table(m, visits->now))
        return MW_DISPATCH(run, mw_move_by_link_table)(run, m, visits);
    MW_TRY(mw_fills_batches(network, visits->now)
               ? mw_make_round_in_batches(run, *m, tallies, visits)
               : make_round(run, *m, visits));
    visits->now = visits->next;
    return MW_OK;
}

mw_status mw_move_vertices(mw_run *run, const mw_network *network, mw_tour tour, int32_t *cluster,
                           size_t *n_moves)
{
    const size_t mark = mw_mark(run);
    const size_t n = (size_t)network->n;
    mw_mover m = {*network, cluster, .prefers_last = tour.prefers_last, .n_clusters = network->n};
    mw_link_tallies tallies;
    mw_schedule visits = {.now = tour};
    int32_t *queues;
    MW_TRY(mw_new_link_tallies(run, network->n, mw_is_worth_sharing(network), &tallies));
    m.tally = mw_own_link_tally(run, &tallies);
    MW_NEW_UNSET(run, m.volume, n);
    MW_NEW_UNSET(run, queues, 2 * (n + 1));
    MW_NEW(run, visits.lead, n);
    for (int32_t i = 0; i < tour.count; i++)
        visits.lead[tour.vertex[i]] = -1;
    for (size_t round = 0; round < MW_MOST_ROUNDS && visits.now.count > 0; round++) {
        visits.next = (mw_tour){.vertex = queues + round % 2 * (n + 1)};
        MW_TRY(make_next_round(run, &m, &tallies, round == 0, &visits));
    }
    if (n_moves)
        *n_moves = visits.n_moves;
    mw_rewind(run, mark);
    return MW_OK;
}
