#include "methods/clustering/communities/network.h"

#include "core/edges.h"
#include "methods/clustering/communities/partition.h"

/* What all weights add up to at most, which leaves int64_t room for both ends and for rounding. */
static const double SCALED_TOTAL = 0x1p60;

mw_status mw_new_link_tally(mw_run *run, int32_t n_clusters, mw_link_tally *tally)
{
    MW_NEW(run, tally->link, (size_t)n_clusters);
    MW_NEW_UNSET(run, tally->touched, (size_t)n_clusters + 1);
    return MW_OK;
}

static bool is_arc(const mw_graph *graph, size_t edge)
{
    return graph->from[edge] != graph->to[edge] && mw_edge_weight(graph, edge) > 0.0;
}

/* Leaves in start[v + 1] where the arcs of v begin, for place_arcs() to advance to their end. */
static size_t count_arcs(const mw_graph *graph, uint32_t *start)
{
    for (size_t edge = 0; edge < graph->n_edges; edge++) {
        const bool counts = is_arc(graph, edge);
        start[graph->from[edge] + 1] += counts;
        start[graph->to[edge] + 1] += counts;
    }
    uint32_t n_arcs = 0;
    for (size_t v = 1; v <= graph->n_vertices; v++) {
        const uint32_t count = start[v];
        start[v] = n_arcs;
        n_arcs += count;
    }
    return n_arcs;
}

static void place_arcs(const mw_graph *graph, double largest, mw_network *network)
{
    const double scale = SCALED_TOTAL / (double)graph->n_edges;
    const mw_network g = *network;
    for (size_t edge = 0; edge < graph->n_edges; edge++) {
        const int32_t from = graph->from[edge];
        const int32_t to = graph->to[edge];
        float weight = 1.0F;
        if (graph->weights && graph->weights[edge] == 0.0)
            continue;
        if (graph->weights)
            weight = (float)((int64_t)(graph->weights[edge] / largest * scale) | 1);
        g.degree[from] += (int64_t)weight;
        g.degree[to] += (int64_t)weight;
        if (from == to)
            continue;
        const uint32_t out = g.start[from + 1]++;
        const uint32_t back = g.start[to + 1]++;
        g.neighbour[out] = to;
        g.neighbour[back] = from;
        g.weight[out & g.weight_mask] = weight;
        g.weight[back & g.weight_mask] = weight;
    }
}

mw_status mw_build_network(mw_run *run, const mw_graph *graph, double resolution,
                           mw_network *network)
{
    double largest = 0.0;
    for (size_t edge = 0; graph->weights && edge < graph->n_edges; edge++)
        largest = MW_MAX(largest, graph->weights[edge]);

    *network = (mw_network){.n = (int32_t)graph->n_vertices,
                            .weight_mask = graph->weights ? UINT32_MAX : 0};
    MW_NEW(run, network->start, graph->n_vertices + 1);
    MW_NEW(run, network->degree, graph->n_vertices);
    const size_t n_arcs = count_arcs(graph, network->start);
    MW_NEW_UNSET(run, network->neighbour, n_arcs);
    MW_NEW_UNSET(run, network->weight, graph->weights ? n_arcs : 1);
    place_arcs(graph, largest, network);

    int64_t total = 0;
    for (int32_t v = 0; v < network->n; v++)
        total += network->degree[v];
    network->total = (double)total;
    network->penalty = resolution / network->total;
    return MW_OK;
}

static void contract_arcs(const mw_network *fine, const int32_t *cluster, mw_members members,
                          mw_link_tally tally, mw_network *coarse)
{
    uint32_t arc = 0;
    for (int32_t c = 0; c < coarse->n; c++) {
        int32_t count = 0;
        int64_t degree = 0;
        tally.link[c] = 1; /* keeps the cluster off its own list */
        for (int32_t i = members.start[c]; i < members.start[c + 1]; i++) {
            count = mw_tally_arcs(fine, members.vertex[i], cluster, tally, count);
            degree += fine->degree[members.vertex[i]];
        }
        tally.link[c] = 0;
        coarse->start[c] = arc;
        coarse->degree[c] = degree;
        for (int32_t i = 0; i < count; i++, arc++) {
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
    *coarse = (mw_network){
        .n = n_clusters, .weight_mask = UINT32_MAX, .total = fine->total, .penalty = fine->penalty};
    MW_NEW_UNSET(run, coarse->start, n + 1);
    MW_NEW_UNSET(run, coarse->degree, n);
    MW_NEW_UNSET(run, coarse->neighbour, most_arcs);
    MW_NEW_UNSET(run, coarse->weight, most_arcs);

    const size_t mark = mw_mark(run);
    mw_members members;
    mw_link_tally tally;
    MW_TRY(mw_list_members(run, cluster, fine->n, n_clusters, &members));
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
