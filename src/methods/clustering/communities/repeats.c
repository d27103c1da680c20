#include "methods/clustering/communities/repeats.h"

#include "core/parallel.h"
#include "core/result.h"

/* Whether each vertex's edges lead to distinct later vertices and stand together, as from METIS or
 * a matrix. That rules out loops and repeats at a third of the cost of a census. */
static mw_status check_plain_order(mw_run *run, const mw_graph *graph, bool *is_plain)
{
    int32_t *last_seen_from; /* from 1 */
    MW_NEW(run, last_seen_from, graph->n_vertices);
    size_t edge = 0;
    for (int32_t previous = 0; edge < graph->n_edges; edge++) {
        const int32_t from = graph->from[edge], to = graph->to[edge];
        if (from < previous || from >= to || last_seen_from[to] == from + 1)
            break;
        last_seen_from[to] = from + 1;
        previous = from;
    }
    *is_plain = edge == graph->n_edges;
    mw_release(run, last_seen_from);
    return MW_OK;
}

typedef struct census_job {
    const mw_network *network;
    mw_edge_buffer *pairs;
} census_job;

static mw_status count_repeated_arcs(mw_run *run, void *argument, size_t begin, size_t end,
                                     double *sum)
{
    const mw_network g = *((const census_job *)argument)->network;
    mw_edge_buffer *pairs = ((const census_job *)argument)->pairs;
    int32_t *last_seen_from; /* from 1 */
    MW_NEW(run, last_seen_from, (size_t)g.n);
    size_t count = 0;
    for (int32_t v = (int32_t)begin; v < (int32_t)end; v++) {
        for (size_t arc = g.start[v], last = g.start[v + 1]; arc < last; arc++) {
            const int32_t u = g.neighbour[arc];
            const bool is_repeat = last_seen_from[u] == v + 1;
            last_seen_from[u] = v + 1;
            count += is_repeat;
            if (pairs && v < u && !is_repeat)
                MW_TRY(mw_append_edge(run, pairs, v, u, 1.0));
        }
    }
    *sum = (double)count;
    mw_release(run, last_seen_from);
    return MW_OK;
}

/* Also lists each pair once in `pairs`, unless that is NULL. */
static mw_status take_census(mw_run *run, const mw_graph *graph, const mw_network *network,
                             mw_edge_buffer *pairs, mw_census *found)
{
    const size_t n = (size_t)network->n;
    const size_t block = MW_MAX(mw_vertex_block(network), n / (4 * (size_t)run->n_threads) + 1);
    census_job job = {network, pairs};
    double n_repeated_arcs;
    MW_TRY(pairs ? count_repeated_arcs(run, &job, 0, n, &n_repeated_arcs)
                 : mw_parallel_sum(run, n, block, count_repeated_arcs, &job, 1, &n_repeated_arcs));
    size_t n_loops = 0;
    for (size_t edge = 0; edge < graph->n_edges; edge++)
        n_loops += graph->from[edge] == graph->to[edge];
    *found = (mw_census){n_loops, (size_t)n_repeated_arcs / 2};
    return MW_OK;
}

mw_status mw_report_graph(mw_run *run, const mw_graph *graph, mw_census found, bool simplified)
{
    const char *repeats = found.n_repeats ? "; the weights of repeated edges were added" : "";
    const char *loops = found.n_loops ? "; self-loops were kept" : "";
    return mw_add_procedure(run, "The graph had %zu vertices and %zu %sweighted edges%s%s%s.",
                            graph->n_vertices, graph->n_edges, graph->weights ? "" : "un",
                            graph->directed ? ", whose directions were ignored" : "",
                            simplified ? "; repeated edges had been merged" : repeats,
                            simplified ? ", and self-loops dropped" : loops);
}

mw_status mw_report_census(mw_run *run, const mw_graph *graph, mw_census found, bool simplified)
{
    MW_TRY(mw_add_count(run, "vertices", graph->n_vertices));
    MW_TRY(mw_add_count(run, "edges", graph->n_edges));
    MW_TRY(mw_add_count(run, "loops", found.n_loops));
    MW_TRY(mw_add_count(run, "repeated_edges", found.n_repeats));
    if (simplified)
        return mw_add_finding(run,
                              "Directions were ignored, %zu self-loop%s dropped and %zu repeated "
                              "edge%s merged, which left %zu edges of weight 1.",
                              found.n_loops, mw_plural(found.n_loops), found.n_repeats,
                              mw_plural(found.n_repeats), graph->n_edges);
    if (found.n_repeats > 0)
        MW_TRY(
            mw_add_finding(run,
                           "%zu edge%s a pair of vertices, in one direction or the other. "
                           "Directions were ignored and the weights of repeats added; --simplify "
                           "counts each pair once.",
                           found.n_repeats, found.n_repeats == 1 ? " repeats" : "s repeat"));
    else if (graph->directed)
        MW_TRY(
            mw_add_finding(run, "Directions were ignored; no pair of vertices is joined twice."));
    if (found.n_loops == 0)
        return MW_OK;
    return mw_add_finding(run,
                          "%zu self-loop%s kept. A loop adds twice its weight to its vertex's "
                          "degree; --simplify drops them.",
                          found.n_loops, found.n_loops == 1 ? " was" : "s were");
}

mw_status mw_prepare_network(mw_run *run, const mw_data *data,
                             const mw_communities_options *options, mw_graph *graph,
                             mw_network *network, mw_census *found)
{
    mw_edge_buffer pairs = {0};
    MW_TRY(mw_build_network(run, graph, options->resolution, network));
    bool is_plain;
    MW_TRY(check_plain_order(run, graph, &is_plain));
    *found = (mw_census){0};
    if (is_plain && !(options->simplify && graph->weights))
        return MW_OK;
    MW_TRY(take_census(run, graph, network, options->simplify ? &pairs : NULL, found));
    if (!options->simplify || (pairs.count == graph->n_edges && !graph->weights))
        return MW_OK;
    if (pairs.count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the graph has no edges but self-loops, which --simplify drops, so it "
                       "has no communities to find",
                       mw_source_name(data));
    mw_release_network(run, network);
    mw_adopt_edges(&pairs, graph);
    return mw_build_network(run, graph, options->resolution, network);
}
