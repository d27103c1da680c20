/* The steps of a visit to a vertex, which every way of moving vertices shares. */
#pragma once

#include <math.h>

#include "methods/clustering/communities/prefetch.h"
#include "methods/clustering/communities/tally.h"
#include "methods/clustering/communities/tour.h"

enum { MW_MOST_ROUNDS = 100 };

/* A gain must exceed this share of the vertex's degree, which is far above its rounding error. */
#define MW_LEAST_GAIN 1e-12

/* Loops take it by value, so that the compiler knows that no store changes its pointers. */
typedef struct mw_mover {
    mw_network network;
    int32_t *cluster;
    int64_t *volume; /* each cluster's total degree */
    mw_link_tally tally;
    bool prefers_last;
    int32_t n_clusters; /* at most, but for a few that arise on the way */
    int32_t spare;      /* where the search for an empty cluster goes on */
} mw_mover;

typedef struct mw_schedule {
    mw_tour now, next;
    /* Of each vertex's cluster over its next best; negative while it awaits a visit. */
    float *lead;
    size_t n_moves;
} mw_schedule;

typedef struct mw_cluster_choice {
    int32_t cluster;
    double gain, runner_up;
} mw_cluster_choice;

/* Weighs the tallied clusters against the choice so far, and empties the tally. No branch on the
 * gains could be predicted, and with `>` for isgreater() GCC makes one. */
static inline mw_cluster_choice mw_choose_cluster(const mw_mover *m, size_t count, double cost,
                                                  int32_t cluster, double gain)
{
    const ptrdiff_t step = m->prefers_last ? -1 : 1, end = m->prefers_last ? -1 : (ptrdiff_t)count;
    double best = gain, runner_up = 0.0;
    for (ptrdiff_t i = end - step * (ptrdiff_t)count; i != end; i += step) {
        const int32_t c = m->tally.touched[i];
        const double other = (double)m->tally.link[c] - cost * (double)m->volume[c];
        m->tally.link[c] = 0;
        cluster = isgreater(other, best) ? c : cluster;
        const double lesser = MW_MIN(best, other);
        runner_up = MW_MAX(lesser, runner_up);
        best = MW_MAX(best, other);
    }
    return (mw_cluster_choice){cluster, best, runner_up};
}

/* Readies the tally for the arcs of v, by keeping its own cluster off the list. */
static inline void mw_begin_visit(const mw_mover *m, int32_t v)
{
    m->tally.link[m->cluster[v]] = 1;
}

/* After those arcs were tallied. A gain below zero means that the vertex is best alone. */
static inline mw_cluster_choice mw_end_visit(const mw_mover *m, int32_t v, size_t count)
{
    const int32_t own = m->cluster[v];
    const int64_t degree = m->network.degree[v];
    const double cost = m->network.penalty * (double)degree;
    const double to_stay =
        (double)(m->tally.link[own] - 1) - cost * (double)(m->volume[own] - degree);
    m->tally.link[own] = 0;
    return mw_choose_cluster(m, count, cost, own, to_stay + MW_LEAST_GAIN * (double)degree);
}

static inline void mw_shift_vertex(const mw_mover *m, int32_t v, int32_t to)
{
    m->volume[m->cluster[v]] -= m->network.degree[v];
    m->volume[to] += m->network.degree[v];
    m->cluster[v] = to;
}

/* Returns by how much the vertex's cluster now leads the next best. */
static inline float mw_move_vertex(mw_mover *m, int32_t v)
{
    mw_begin_visit(m, v);
    mw_cluster_choice best =
        mw_end_visit(m, v, mw_tally_arcs(&m->network, v, m->cluster, m->tally, 0));
    if (best.gain < 0.0) {
        while (m->volume[m->spare] != 0)
            m->spare = m->spare + 1 == m->network.n ? 0 : m->spare + 1;
        best = (mw_cluster_choice){m->spare, 0.0, 0.0};
    }
    mw_shift_vertex(m, v, best.cluster);
    return (float)(best.gain - best.runner_up);
}

/* A move eats into the lead of each neighbour that it did not join, twice if it left that one. */
static inline void mw_wake_neighbours(const mw_mover *m, int32_t v, int32_t left,
                                      mw_schedule *visits)
{
    const int32_t joined = m->cluster[v];
    int32_t *next = visits->next.vertex + visits->next.count;
    float *lead = visits->lead;
    for (size_t arc = m->network.start[v], end = m->network.start[v + 1]; arc < end; arc++) {
        const int32_t u = m->network.neighbour[arc];
        const int times = (m->cluster[u] != joined) + (m->cluster[u] == left);
        const float before = lead[u];
        const float after =
            before - (float)times * (m->network.weight ? m->network.weight[arc] : 1);
        lead[u] = after;
        *next = u;
        next += (before >= 0) & (after < 0);
    }
    visits->next.count = (int32_t)(next - visits->next.vertex);
}
