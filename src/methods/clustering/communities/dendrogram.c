#include "methods/clustering/communities/dendrogram.h"

#include <math.h>
#include <string.h>

#include "methods/clustering/communities/partition.h"
#include "methods/clustering/communities/tally.h"
#include "numeric/groups.h"

enum { NONE = -1, JOINS_BETWEEN_POLLS = 64 };

/* The paper's matrix e. A cluster's row is a chain of its members' stretches of arcs, so that a
 * join only links two chains. Arcs to one cluster are merged when the row is next read. */
typedef struct joiner {
    const mw_network *network;
    int32_t *neighbour;
    float *weight;
    uint32_t *end;        /* of the arcs in use in each vertex's stretch */
    int32_t *next, *last; /* in the chain */
    int32_t *parent;      /* towards the vertex that names the cluster */
    int64_t *volume;      /* the paper's a */
    int32_t *active, n_active;
    mw_link_tally tally;
} joiner;

typedef struct join {
    int32_t kept, absorbed;
    double gain;
} join;

static mw_status initialise(mw_run *run, const mw_network *network, joiner *j)
{
    const size_t n = (size_t)network->n;
    const size_t n_arcs = mw_count_arcs(network);
    *j = (joiner){.network = network, .n_active = network->n};
    MW_NEW_UNSET(run, j->neighbour, n_arcs);
    MW_NEW_UNSET(run, j->weight, n_arcs);
    MW_NEW_UNSET(run, j->end, n);
    MW_NEW_UNSET(run, j->next, n);
    MW_NEW_UNSET(run, j->last, n);
    MW_NEW_UNSET(run, j->parent, n);
    MW_NEW_UNSET(run, j->volume, n);
    MW_NEW_UNSET(run, j->active, n);
    memcpy(j->neighbour, network->neighbour, n_arcs * sizeof *j->neighbour);
    for (size_t arc = 0; arc < n_arcs; arc++)
        j->weight[arc] = (float)mw_arc_weight(network, arc);
    for (int32_t v = 0; v < network->n; v++) {
        j->end[v] = network->start[v + 1];
        j->next[v] = NONE;
        j->last[v] = j->parent[v] = j->active[v] = v;
        j->volume[v] = network->degree[v];
    }
    return mw_new_link_tally(run, network->n, &j->tally);
}

static size_t tally_row(const joiner *j, int32_t c)
{
    size_t count = 0;
    j->tally.link[c] = 1; /* keeps the cluster off its own list */
    for (int32_t v = c; v != NONE; v = j->next[v])
        for (uint32_t arc = j->network->start[v]; arc < j->end[v]; arc++)
            count = mw_tally_link(j->tally, count, mw_find_root(j->parent, j->neighbour[arc]),
                                  (int64_t)j->weight[arc]);
    j->tally.link[c] = 0;
    return count;
}

/* Writes the tally back as the cluster's row, and notes any join that beats `best`. */
static void search_row(joiner *j, int32_t c, size_t count, join *best)
{
    const uint32_t *start = j->network->start;
    const double cost = j->network->penalty * (double)j->volume[c];
    int32_t v = c;
    uint32_t arc = start[c];
    for (size_t i = 0; i < count; i++, arc++) {
        while (arc == start[v + 1]) {
            j->end[v] = arc;
            v = j->next[v];
            arc = start[v];
        }
        const int32_t other = j->tally.touched[i];
        const double gain = (double)j->tally.link[other] - cost * (double)j->volume[other];
        if (gain > best->gain)
            *best = (join){other, c, gain};
        j->neighbour[arc] = other;
        j->weight[arc] = (float)j->tally.link[other];
        j->tally.link[other] = 0;
    }
    j->end[v] = arc;
    j->next[v] = NONE;
    j->last[c] = v;
}

/* The best join of up to `k` clusters drawn at random. Those that have been absorbed, or have no
 * neighbour, leave the active list as they come up. */
static join sample_join(mw_run *run, joiner *j, int k)
{
    join best = {NONE, NONE, -INFINITY};
    for (int32_t n_drawn = 0; n_drawn < k && n_drawn < j->n_active;) {
        const size_t n_left = (size_t)(j->n_active - n_drawn);
        int32_t *drawn = &j->active[(size_t)n_drawn + mw_random_below(&run->random, n_left)];
        const int32_t c = *drawn;
        const size_t count = j->parent[c] == c ? tally_row(j, c) : 0;
        if (count == 0) {
            *drawn = j->active[--j->n_active];
            continue;
        }
        search_row(j, c, count, &best);
        *drawn = j->active[n_drawn];
        j->active[n_drawn++] = c;
    }
    return best;
}

static void apply_join(joiner *j, join chosen)
{
    j->parent[chosen.absorbed] = chosen.kept;
    j->volume[chosen.kept] += j->volume[chosen.absorbed];
    j->next[j->last[chosen.kept]] = chosen.absorbed;
    j->last[chosen.kept] = j->last[chosen.absorbed];
}

static void extract_clusters(const join *joins, int32_t level, int32_t n, int32_t *cluster)
{
    mw_set_singletons(cluster, n);
    for (int32_t i = level - 1; i >= 0; i--)
        cluster[joins[i].absorbed] = cluster[joins[i].kept];
}

mw_status mw_cut_greedy_dendrogram(mw_run *run, const mw_network *network, int sample_size,
                                   int32_t *cluster)
{
    const size_t mark = mw_mark(run);
    joiner j;
    join *joins;
    MW_TRY(initialise(run, network, &j));
    MW_NEW_UNSET(run, joins, (size_t)network->n);
    int32_t best_level = 0;
    double since_best = 0.0; /* the change in modularity, in the network's units */
    for (int32_t i = 0; i < network->n; i++) {
        const int papers_size = i + 1 < network->n / 2 ? 1 : 2;
        joins[i] = sample_join(run, &j, sample_size ? sample_size : papers_size);
        if (joins[i].kept == NONE)
            break;
        apply_join(&j, joins[i]);
        since_best += joins[i].gain;
        if (since_best > 0.0) {
            since_best = 0.0;
            best_level = i + 1;
        }
        if (i % JOINS_BETWEEN_POLLS == 0) {
            MW_TRY(mw_poll(run));
            if (mw_out_of_time(run))
                break;
        }
    }
    extract_clusters(joins, best_level, network->n, cluster);
    mw_rewind(run, mark);
    return MW_OK;
}
