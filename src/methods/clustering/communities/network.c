#include "methods/clustering/communities/network.h"

#include "core/edges.h"
#include "core/parallel.h"
#include "methods/clustering/communities/prefetch.h"

/* What all weights add up to at most, which leaves int64_t room for both ends and for rounding. */
static const double SCALED_TOTAL = 0x1p60;

size_t mw_edge_stretch(const mw_graph *graph, size_t most)
{
    const size_t affordable = graph->n_edges / MW_MAX(4 * graph->n_vertices, MW_SHARED_ARCS / 2);
    size_t count = 1;
    while (2 * count <= MW_MIN(affordable, most))
        count *= 2;
    return mw_count_blocks(graph->n_edges, count);
}

/* A counting sort of the arcs by vertex. It keeps their order, however the edges are cut up. */
typedef struct builder {
    mw_graph graph;
    mw_network network;
    size_t stretch;
    uint32_t
        *place; /* by stretch and vertex: the number of arcs, and then where the next one goes */
    double largest_weight;
} builder;

static uint32_t *places_from(const builder *job, size_t edge)
{
    return job->place + edge / job->stretch * job->graph.n_vertices;
}

static mw_status count_arcs(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const builder *job = argument;
    const mw_graph graph = job->graph;
    uint32_t *count = places_from(job, begin);
    for (size_t edge = begin; edge < end; edge++) {
        const int32_t from = graph.from[edge], to = graph.to[edge];
        if (from != to && mw_edge_weight(&graph, edge) > 0.0) {
            count[from]++;
            count[to]++;
        }
    }
    return MW_OK;
}

static void find_places(const builder *job, size_t n_stretches)
{
    const size_t n = job->graph.n_vertices;
    uint32_t n_arcs = 0;
    for (size_t v = 0; v < n; v++) {
        job->network.start[v] = n_arcs;
        for (size_t at = v; at < n_stretches * n; at += n) {
            const uint32_t count = job->place[at];
            job->place[at] = n_arcs;
            n_arcs += count;
        }
    }
    job->network.start[n] = n_arcs;
}

/* Loops go straight into the degrees. */
static mw_status place_arcs(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const builder *job = argument;
    const mw_graph graph = job->graph;
    const mw_network g = job->network;
    const double scale = SCALED_TOTAL / (double)graph.n_edges, largest = job->largest_weight;
    uint32_t *place = places_from(job, begin);
    for (size_t edge = begin; edge < end; edge++) {
        const int32_t from = graph.from[edge], to = graph.to[edge];
        if (g.n >= MW_SCATTERED_VERTICES && edge + MW_EDGES_AHEAD < end) {
            __builtin_prefetch(g.neighbour + place[graph.from[edge + MW_EDGES_AHEAD]]);
            __builtin_prefetch(g.neighbour + place[graph.to[edge + MW_EDGES_AHEAD]]);
        }
        float weight = 1.0F;
        if (graph.weights && graph.weights[edge] == 0.0)
            continue;
        if (graph.weights)
            weight = (float)((int64_t)(graph.weights[edge] / largest * scale) | 1);
        if (from == to) {
            __atomic_fetch_add(g.degree + from, 2 * (int64_t)weight, __ATOMIC_RELAXED);
            continue;
        }
        const uint32_t out = place[from]++, back = place[to]++;
        g.neighbour[out] = to;
        g.neighbour[back] = from;
        if (graph.weights)
            g.weight[out] = g.weight[back] = weight;
    }
    return MW_OK;
}

static mw_status add_up_degrees(mw_run *run, void *network, size_t begin, size_t end)
{
    (void)run;
    const mw_network g = *(const mw_network *)network;
    for (size_t v = begin; v < end; v++) {
        int64_t degree = g.weight ? 0 : g.start[v + 1] - g.start[v];
        for (size_t arc = g.start[v]; g.weight && arc < g.start[v + 1]; arc++)
            degree += mw_arc_weight(&g, arc);
        g.degree[v] += degree;
    }
    return MW_OK;
}

mw_status mw_build_network(mw_run *run, const mw_graph *graph, double resolution,
                           mw_network *network)
{
    const size_t n = graph->n_vertices;
    builder job = {
        *graph, {.n = (int32_t)n}, .stretch = mw_edge_stretch(graph, (size_t)run->n_threads)};
    const size_t n_stretches = mw_count_blocks(graph->n_edges, job.stretch);
    mw_network *g = &job.network;
    MW_NEW_UNSET(run, g->start, n + 1);
    MW_NEW(run, g->degree, n);
    MW_NEW(run, job.place, n_stretches * n);
    MW_TRY(mw_parallel_for(run, graph->n_edges, job.stretch, count_arcs, &job));
    find_places(&job, n_stretches);
    MW_NEW_UNSET(run, g->neighbour, mw_count_arcs(g));
    if (graph->weights)
        MW_NEW_UNSET(run, g->weight, mw_count_arcs(g));
    for (size_t edge = 0; graph->weights && edge < graph->n_edges; edge++)
        job.largest_weight = MW_MAX(job.largest_weight, graph->weights[edge]);
    MW_TRY(mw_parallel_for(run, graph->n_edges, job.stretch, place_arcs, &job));
    mw_release(run, job.place);

    MW_TRY(mw_parallel_for(run, n, mw_vertex_block(g), add_up_degrees, g));
    int64_t total = 0;
    for (size_t v = 0; v < n; v++)
        total += g->degree[v];
    g->total = (double)total;
    g->penalty = resolution / g->total;
    *network = *g;
    return MW_OK;
}

void mw_release_network(mw_run *run, const mw_network *network)
{
    mw_release(run, network->weight);
    mw_release(run, network->neighbour);
    mw_release(run, network->degree);
    mw_release(run, network->start);
}

typedef struct cut_job {
    const mw_network *network;
    const int32_t *cluster;
} cut_job;

static mw_status add_up_cut(mw_run *run, void *argument, size_t begin, size_t end, double *sum)
{
    (void)run;
    const cut_job *job = argument;
    const mw_network g = *job->network;
    const int32_t *cluster = job->cluster;
    int64_t cut = 0;
    for (size_t v = begin; v < end; v++)
        for (size_t arc = g.start[v]; arc < g.start[v + 1]; arc++)
            cut += (cluster[g.neighbour[arc]] != cluster[v]) * mw_arc_weight(&g, arc);
    *sum = (double)cut;
    return MW_OK;
}

mw_status mw_network_modularity(mw_run *run, const mw_network *network, const int32_t *cluster,
                                double *modularity)
{
    const mw_network g = *network;
    int64_t *volume;
    double cut, squares = 0.0;
    MW_TRY(mw_parallel_sum(run, (size_t)g.n, mw_vertex_block(network), add_up_cut,
                           &(cut_job){network, cluster}, 1, &cut));
    MW_NEW(run, volume, (size_t)g.n);
    for (int32_t v = 0; v < g.n; v++)
        volume[cluster[v]] += g.degree[v];
    for (int32_t c = 0; c < g.n; c++)
        squares += (double)volume[c] * (double)volume[c];
    *modularity = 1.0 - (cut + g.penalty * squares) / g.total;
    mw_release(run, volume);
    return MW_OK;
}
