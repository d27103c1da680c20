#include "methods/clustering/communities/link_table.h"

#include <string.h>

#include "core/parallel.h"

enum { MOVES_BETWEEN_POLLS = 256 };

typedef struct link_table {
    mw_mover mover;
    size_t width;
    double *link;   /* by vertex and cluster; it rounds by far less than MW_LEAST_GAIN */
    double *volume; /* the mover's */
    bool *is_stale; /* a neighbour has moved since the vertex's visit */
} link_table;

static mw_status fill_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const link_table t = *(const link_table *)argument;
    const mw_network g = t.mover.network;
    for (size_t v = begin; v < end; v++) {
        double *row = t.link + v * t.width;
        memset(row, 0, t.width * sizeof *row);
        for (size_t arc = g.start[v], last = g.start[v + 1]; arc < last; arc++)
            row[t.mover.cluster[g.neighbour[arc]]] += g.weight ? g.weight[arc] : 1.0;
    }
    return MW_OK;
}

static inline bool any_gain_exceeds(const link_table *t, const double *row, double cost, double bar)
{
    mw_words exceeds = {0};
    for (size_t c = 0; c < t->width; c += MW_DOUBLE_LANES) {
        const mw_doubles gain =
            *(const mw_doubles *)(row + c) - cost * *(const mw_doubles *)(t->volume + c);
        exceeds |= (mw_words)(gain > bar);
    }
    uint64_t any = 0;
    for (int lane = 0; lane < MW_DOUBLE_LANES; lane++)
        any |= exceeds[lane];
    return any != 0;
}

/* The own cluster's volume still holds the vertex, so its column never beats staying. */
static inline int32_t best_cluster(const link_table *t, int32_t v)
{
    const int64_t degree = t->mover.network.degree[v];
    const double cost = t->mover.network.penalty * (double)degree;
    const double *row = t->link + (size_t)v * t->width;
    int32_t best = t->mover.cluster[v];
    double bar = row[best] - cost * (double)(t->mover.volume[best] - degree) +
                 MW_LEAST_GAIN * (double)degree;
    if (!any_gain_exceeds(t, row, cost, bar))
        return best;
    for (int32_t c = 0; c < (int32_t)t->width; c++) {
        const double gain = row[c] - cost * t->volume[c];
        best = gain > bar ? c : best;
        bar = MW_MAX(gain, bar);
    }
    return best;
}

static inline void move_vertex(const link_table *t, int32_t v, int32_t to)
{
    const mw_network g = t->mover.network;
    const int32_t from = t->mover.cluster[v];
    mw_shift_vertex(&t->mover, v, to);
    t->volume[from] = (double)t->mover.volume[from];
    t->volume[to] = (double)t->mover.volume[to];
    for (size_t arc = g.start[v], end = g.start[v + 1]; arc < end; arc++) {
        const double weight = g.weight ? g.weight[arc] : 1.0;
        const size_t u = (size_t)g.neighbour[arc];
        t->link[u * t->width + from] -= weight;
        t->link[u * t->width + to] += weight;
        t->is_stale[u] = true;
    }
}

static mw_status make_round(mw_run *run, link_table t, mw_schedule *visits)
{
    const mw_tour tour = visits->now;
    for (int32_t i = 0; i < tour.count; i++) {
        const int32_t v = tour.vertex[i], best = best_cluster(&t, v);
        t.is_stale[v] = false;
        if (best == t.mover.cluster[v])
            continue;
        move_vertex(&t, v, best);
        if (++visits->n_moves % MOVES_BETWEEN_POLLS == 0)
            MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

static int32_t list_stale(const link_table *t, int32_t *vertex)
{
    int32_t count = 0;
    for (int32_t v = 0; v < t->mover.network.n; v++) {
        vertex[count] = v;
        count += t->is_stale[v];
    }
    return count;
}

mw_status MW_KERNEL(mw_move_by_link_table)(mw_run *run, const mw_mover *m, mw_schedule *visits)
{
    const size_t n = (size_t)m->network.n;
    link_table t = {*m, .width = mw_link_table_width(m->n_clusters)};
    int32_t *stale;
    MW_NEW_UNSET(run, t.link, n * t.width);
    MW_NEW_UNSET(run, t.volume, t.width);
    MW_NEW(run, t.is_stale, n);
    MW_NEW_UNSET(run, stale, n);
    for (size_t c = 0; c < t.width; c++)
        t.volume[c] = (double)m->volume[c];
    MW_TRY(mw_parallel_for(run, n, mw_vertex_block(&m->network), fill_rows, &t));
    for (int round = 0; round < MW_MOST_ROUNDS && visits->now.count > 0; round++) {
        MW_TRY(make_round(run, t, visits));
        visits->now = (mw_tour){stale, .count = list_stale(&t, stale)};
    }
    return MW_OK;
}
