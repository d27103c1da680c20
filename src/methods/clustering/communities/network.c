#include "methods/clustering/communities/network.h"

#include "core/edges.h"
#include "methods/clustering/communities/partition.h"
#include "methods/clustering/communities/prefetch.h"

/* What all weights add up to at most, which leaves int64_t room for both ends and for rounding. */
static const double SCALED_TOTAL = 0x1p60;

mw_status mw_new_link_tally(mw_run *run, int32_t n_clusters, mw_link_tally *tally)
{
    MW_NEW(run, tally->link, (size_t)n_clusters);
    MW_NEW_UNSET(run, tally->touched, (size_t)n_clusters + 1);
    return MW_OK;
}

/* Counts in start[v + 1] the arcs of v, and then makes that the place where they begin. */
static size_t count_arcs(mw_graph graph, uint32_t *start)
{
    for (size_t edge = 0; edge < graph.n_edges; edge++) {
        const int32_t from = graph.from[edge], to = graph.to[edge];
        if (from != to && mw_edge_weight(&graph, edge) > 0.0) {
            start[from + 1]++;
            start[to + 1]++;
        }
    }
    uint32_t n_arcs = 0;
    for (size_t v = 1; v <= graph.n_vertices; v++) {
        const uint32_t count = start[v];
        start[v] = n_arcs;
        n_arcs += count;
    }
    return n_arcs;
}

/* Advances start[v + 1] to where the arcs of v end. Loops go straight into the degrees. */
static void place_arcs(mw_graph graph, mw_network g)
{
    const double scale = SCALED_TOTAL / (double)graph.n_edges;
    double largest = 0.0;
    for (size_t edge = 0; graph.weights && edge < graph.n_edges; edge++)
        largest = MW_MAX(largest, graph.weights[edge]);
    for (size_t edge = 0; edge < graph.n_edges; edge++) {
        const int32_t from = graph.from[edge], to = graph.to[edge];
        float weight = 1.0F;
        if (graph.weights && graph.weights[edge] == 0.0)
            continue;
        if (graph.weights)
            weight = (float)((int64_t)(graph.weights[edge] / largest * scale) | 1);
        if (from == to) {
            g.degree[from] += 2 * (int64_t)weight;
            continue;
        }
        const uint32_t out = g.start[from + 1]++, back = g.start[to + 1]++;
        g.neighbour[out] = to;
        g.neighbour[back] = from;
        if (graph.weights)
            g.weight[out] = g.weight[back] = weight;
    }
}

mw_status mw_build_network(mw_run *run, const mw_graph *graph, double resolution,
                           mw_network *network)
{
    *network = (mw_network){.n = (int32_t)graph->n_vertices};
    MW_NEW(run, network->start, graph->n_vertices + 1);
    MW_NEW(run, network->degree, graph->n_vertices);
    const size_t n_arcs = count_arcs(*graph, network->start);
    MW_NEW_UNSET(run, network->neighbour, n_arcs);
    if (graph->weights)
        MW_NEW_UNSET(run, network->weight, n_arcs);
    place_arcs(*graph, *network);

    int64_t total = 0;
    for (int32_t v = 0; v < network->n; v++) {
        int64_t degree = network->degree[v];
        for (uint32_t arc = network->start[v]; arc < network->start[v + 1]; arc++)
            degree += mw_arc_weight(network, arc);
        total += network->degree[v] = degree;
    }
    network->total = (double)total;
    network->penalty = resolution / network->total;
    return mw_poll(run);
}

static void contract_arcs(const mw_network *fine, const int32_t *cluster, mw_members members,
                          mw_link_tally tally, mw_network *coarse)
{
    uint32_t arc = 0;
    for (int32_t c = 0; c < coarse->n; c++) {
        size_t count = 0;
        int64_t degree = 0;
        tally.link[c] = 1; /* keeps the cluster off its own list */
        for (int32_t i = members.start[c]; i < members.start[c + 1]; i++) {
            mw_prefetch_arcs(fine, members.vertex + i, fine->n - i, cluster, NULL);
            count = mw_tally_arcs(fine, members.vertex[i], cluster, tally, count);
            degree += fine->degree[members.vertex[i]];
        }
        tally.link[c] = 0;
        coarse->start[c] = arc;
        coarse->degree[c] = degree;
        for (size_t i = 0; i < count; i++, arc++) {
            const int32_t other = tally.touched[i];
            coarse->neighbour[arc] = other;
            coarse->weight[arc] = (float)tally.link[other];
            tally.link[other] = 0;
        }
    }
    coarse->start[coarse->n] = arc;
}

mw_status mw_contract_network(mw_run *run, const mw_network *fine, const int32_t *cluster,
                              int32_t n_clusters, mw_network *coarse)
{
    const size_t n = (size_t)n_clusters;
    const size_t most_arcs = MW_MIN(mw_count_arcs(fine), n * n);
    *coarse = (mw_network){.n = n_clusters, .total = fine->total, .penalty = fine->penalty};
    MW_NEW_UNSET(run, coarse->start, n + 1);
    MW_NEW_UNSET(run, coarse->degree, n);
    MW_NEW_UNSET(run, coarse->neighbour, most_arcs);
    MW_NEW_UNSET(run, coarse->weight, most_arcs);

    const size_t mark = mw_mark(run);
    mw_members members;
    mw_link_tally tally;
    MW_TRY(mw_list_members(run, cluster, fine->n, fine->n, &members));
    MW_TRY(mw_new_link_tally(run, n_clusters, &tally));
    contract_arcs(fine, cluster, members, tally, coarse);
    mw_rewind(run, mark);
    return mw_poll(run);
}

void mw_release_network(mw_run *run, const mw_network *network)
{
    mw_release(run, network->weight);
    mw_release(run, network->neighbour);
    mw_release(run, network->degree);
    mw_release(run, network->start);
}

mw_status mw_network_modularity(mw_run *run, const mw_network *network, const int32_t *cluster,
                                double *modularity)
{
    const mw_network g = *network;
    int64_t *volume;
    MW_NEW(run, volume, (size_t)g.n);
    int64_t cut = 0;
    for (int32_t v = 0; v < g.n; v++) {
        volume[cluster[v]] += g.degree[v];
        for (uint32_t arc = g.start[v]; arc < g.start[v + 1]; arc++)
            cut += (cluster[g.neighbour[arc]] != cluster[v]) * mw_arc_weight(&g, arc);
    }
    double squares = 0.0;
    for (int32_t c = 0; c < g.n; c++)
        squares += (double)volume[c] * (double)volume[c];
    *modularity = 1.0 - ((double)cut + g.penalty * squares) / g.total;
    mw_release(run, volume);
    return MW_OK;
}
