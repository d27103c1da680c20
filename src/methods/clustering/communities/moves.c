#include "methods/clustering/communities/moves.h"

#include "methods/clustering/communities/partition.h"
#include "methods/clustering/communities/prefetch.h"

enum {
    STRETCH = 32,     /* vertices that a tour keeps together, since their arcs lie together */
    TOP_DEGREE = 255, /* higher ones tie in a tour */
    MOST_ROUNDS = 100,
    VISITS_BETWEEN_POLLS = 4096,
};

/* A gain must exceed this share of the vertex's degree, which is far above its rounding error. */
static const double LEAST_GAIN = 1e-12;

typedef struct mover {
    mw_network network;
    int32_t *cluster;
    int64_t *volume; /* each cluster's total degree */
    mw_link_tally tally;
    bool prefers_last;
    int32_t spare; /* where the search for an empty cluster goes on */
} mover;

typedef struct schedule {
    mw_tour now, next;
    int64_t
        *lead; /* of each vertex's cluster over its next best; negative while it awaits a visit */
    size_t n_moves;
} schedule;

typedef struct choice {
    int32_t cluster;
    double gain, runner_up;
} choice;

static uint32_t degree_class(const mw_network *network, int32_t v)
{
    return MW_MIN(network->start[v + 1] - network->start[v], (uint32_t)TOP_DEGREE);
}

static mw_status sort_by_degree(mw_run *run, const mw_network *network, mw_tour *tour)
{
    int32_t place[TOP_DEGREE + 2] = {0};
    int32_t *sorted;
    MW_NEW_UNSET(run, sorted, (size_t)tour->count);
    for (int32_t i = 0; i < tour->count; i++)
        place[degree_class(network, tour->vertex[i]) + 1]++;
    for (int degree = 0; degree < TOP_DEGREE; degree++)
        place[degree + 1] += place[degree];
    for (int32_t i = 0; i < tour->count; i++)
        sorted[place[degree_class(network, tour->vertex[i])]++] = tour->vertex[i];
    mw_release(run, tour->vertex);
    tour->vertex = sorted;
    return MW_OK;
}

mw_status mw_plan_tour(mw_run *run, const mw_network *network, bool by_degree, mw_tour *tour)
{
    const int32_t n = network->n;
    const int32_t n_stretches = n / STRETCH + 1;
    int32_t *vertex, *stretch, within[STRETCH];
    MW_NEW_UNSET(run, vertex, (size_t)n + 1);
    MW_NEW_UNSET(run, stretch, (size_t)n_stretches);
    mw_random_permutation(&run->random, stretch, (size_t)n_stretches);
    mw_random_permutation(&run->random, within, STRETCH);
    int32_t count = 0;
    for (int32_t s = 0; s < n_stretches; s++) {
        for (int i = 0; i < STRETCH; i++) {
            const int32_t v = stretch[s] * STRETCH + within[i];
            vertex[count] = v;
            if (v < n)
                count += network->start[v + 1] > network->start[v];
        }
    }
    mw_release(run, stretch);
    *tour = (mw_tour){vertex, count, mw_random_below(&run->random, 2) == 1};
    return by_degree ? sort_by_degree(run, network, tour) : MW_OK;
}

static mw_status new_mover(mw_run *run, const mw_network *network, mw_tour tour, int32_t *cluster,
                           mover *m)
{
    *m = (mover){.network = *network, .cluster = cluster, .prefers_last = tour.prefers_last};
    MW_NEW(run, m->volume, (size_t)network->n);
    for (int32_t v = 0; v < network->n; v++)
        m->volume[cluster[v]] += network->degree[v];
    return mw_new_link_tally(run, network->n, &m->tally);
}

/* Weighs the tallied clusters against the choice so far, and empties the tally. No branch depends
 * on the gains, since none could be predicted. */
static inline choice choose_cluster(const mover *m, size_t count, double cost, choice best)
{
    const ptrdiff_t step = m->prefers_last ? -1 : 1, end = m->prefers_last ? -1 : (ptrdiff_t)count;
    for (ptrdiff_t i = end - step * (ptrdiff_t)count; i != end; i += step) {
        const int32_t c = m->tally.touched[i];
        const double gain = (double)m->tally.link[c] - cost * (double)m->volume[c];
        m->tally.link[c] = 0;
        best.cluster ^= -(int32_t)(gain > best.gain) & (best.cluster ^ c);
        const double lesser = MW_MIN(gain, best.gain);
        best.runner_up = MW_MAX(lesser, best.runner_up);
        best.gain = MW_MAX(best.gain, gain);
    }
    return best;
}

static int32_t empty_cluster(mover *m)
{
    while (m->volume[m->spare] != 0)
        m->spare = m->spare + 1 == m->network.n ? 0 : m->spare + 1;
    return m->spare;
}

/* Returns by how much the vertex's cluster now leads the next best. */
static inline int64_t move_vertex(mover *m, int32_t v)
{
    const int32_t own = m->cluster[v];
    const int64_t degree = m->network.degree[v];
    const double cost = m->network.penalty * (double)degree;
    m->tally.link[own] = 1; /* keeps it off the list */
    const size_t count = mw_tally_arcs(&m->network, v, m->cluster, m->tally, 0);
    m->volume[own] -= degree;
    const double to_stay = (double)(m->tally.link[own] - 1) - cost * (double)m->volume[own];
    m->tally.link[own] = 0;

    choice best = {own, to_stay + LEAST_GAIN * (double)degree, 0.0};
    best = choose_cluster(m, count, cost, best);
    if (best.gain < 0.0)
        best = (choice){empty_cluster(m), 0.0, 0.0};
    m->volume[best.cluster] += degree;
    m->cluster[v] = best.cluster;
    return (int64_t)(best.gain - best.runner_up);
}

/* A move eats into the lead of each neighbour that it did not join, twice if it left that one. */
static inline void wake_neighbours(const mover *m, int32_t v, int32_t left, schedule *visits)
{
    const int32_t joined = m->cluster[v];
    int32_t *next = visits->next.vertex + visits->next.count;
    int64_t *lead = visits->lead;
    for (size_t arc = m->network.start[v], end = m->network.start[v + 1]; arc < end; arc++) {
        const int32_t u = m->network.neighbour[arc];
        const int64_t times = (m->cluster[u] != joined) + (m->cluster[u] == left);
        const int64_t before = lead[u];
        const int64_t after = before - times * mw_arc_weight(&m->network, arc);
        lead[u] = after;
        *next = u;
        next += (before ^ after) < 0;
    }
    visits->next.count = (int32_t)(next - visits->next.vertex);
}

MW_PREFETCHER prefetch_visits(const mover *m, mw_tour tour, int32_t i, const int64_t *lead)
{
    mw_prefetch_arcs(&m->network, tour.vertex + i, tour.count - i, m->cluster, lead);
    mw_prefetch_clusters(&m->network, tour.vertex + i, tour.count - i, m->cluster, m->tally.link,
                         m->volume);
}

/* Takes the mover by value, so that the compiler knows that no store changes its pointers. */
static mw_status make_round(mw_run *run, mover m, schedule *visits)
{
    const mw_tour tour = visits->now;
    for (int32_t i = 0; i < tour.count; i++) {
        const int32_t v = tour.vertex[i];
        const int32_t left = m.cluster[v];
        prefetch_visits(&m, tour, i, visits->lead);
        visits->lead[v] = move_vertex(&m, v);
        if (m.cluster[v] != left) {
            wake_neighbours(&m, v, left, visits);
            visits->n_moves++;
        }
        if ((i + 1) % VISITS_BETWEEN_POLLS == 0)
            MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

mw_status mw_move_vertices(mw_run *run, const mw_network *network, mw_tour tour, int32_t *cluster,
                           size_t *n_moves)
{
    const size_t mark = mw_mark(run);
    const size_t n = (size_t)network->n;
    mover m;
    schedule visits = {.now = tour};
    int32_t *queues;
    MW_TRY(new_mover(run, network, tour, cluster, &m));
    MW_NEW_UNSET(run, queues, 2 * (n + 1));
    MW_NEW(run, visits.lead, n);
    for (int32_t i = 0; i < tour.count; i++)
        visits.lead[tour.vertex[i]] = -1;
    for (size_t round = 0; round < MOST_ROUNDS && visits.now.count > 0; round++) {
        visits.next = (mw_tour){.vertex = queues + round % 2 * (n + 1)};
        MW_TRY(make_round(run, m, &visits));
        visits.now = visits.next;
    }
    if (n_moves)
        *n_moves = visits.n_moves;
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_find_pieces(mw_run *run, const mw_network *network, mw_tour tour,
                         const int32_t *cluster, int32_t *piece, size_t *n_joins)
{
    const size_t mark = mw_mark(run);
    mover m;
    *n_joins = 0;
    mw_set_singletons(piece, network->n);
    MW_TRY(new_mover(run, network, tour, piece, &m));
    for (int32_t i = 0; i < tour.count; i++) {
        const int32_t v = tour.vertex[i];
        const int64_t degree = network->degree[v];
        prefetch_visits(&m, tour, i, NULL);
        if (m.volume[v] != degree)
            continue;
        /* A piece bears the number of its first vertex, which never leaves it. */
        const size_t count = mw_tally_arcs(&m.network, v, piece, m.tally, 0);
        for (size_t t = 0; t < count; t++)
            m.tally.link[m.tally.touched[t]] *= cluster[m.tally.touched[t]] == cluster[v];
        const double cost = network->penalty * (double)degree;
        piece[v] = choose_cluster(&m, count, cost, (choice){.cluster = v}).cluster;
        *n_joins += piece[v] != v;
        m.volume[v] -= degree;
        m.volume[piece[v]] += degree;
    }
    mw_rewind(run, mark);
    return mw_poll(run);
}
