#include "methods/clustering/communities/input.h"

#include <float.h>
#include <math.h>

#include "core/dictionary.h"
#include "core/keys.h"
#include "core/result.h"

mw_status mw_check_graph_size(mw_run *run, const mw_data *data, size_t n_vertices, size_t n_edges)
{
    if (n_vertices <= MW_MAX_VERTICES && n_edges <= MW_MAX_EDGES)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s: the graph is past the limit of %d vertices and %d edges. Take a part of it",
                   mw_source_name(data), MW_MAX_VERTICES, MW_MAX_EDGES);
}

mw_status mw_label_column(mw_run *run, const mw_data *data, const mw_column *column,
                          mw_factor *factor)
{
    return mw_read_full_factor(run, data, column,
                               "should hold a label. Fill it in, or leave out its row", factor);
}

mw_status mw_set_two_sides(mw_run *run, const mw_labels sides[2], mw_edges *edges)
{
    int32_t *twin;
    MW_TRY(mw_match_labels(run, sides[1], sides[0], &twin));
    bool share_a_label = false;
    for (size_t i = 0; i < sides[1].count; i++)
        share_a_label |= twin[i] != MW_MISSING_CODE;

    const char **text;
    MW_NEW_UNSET(run, text, sides[0].count + sides[1].count);
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].count; i++, count++) {
            text[count] = sides[side].text[i];
            if (share_a_label)
                MW_TRY(mw_format(run, &text[count], "%s:%s", edges->side_names[side], text[count]));
        }
    }
    edges->n_first_side = sides[0].count;
    edges->graph.n_vertices = count;
    edges->graph.labels = (mw_labels){count, text};
    edges->graph.directed = false;
    return mw_add_procedure(run, "The graph joins two sets of vertices: %zu of %s and %zu of %s.",
                            sides[0].count, edges->side_names[0], sides[1].count,
                            edges->side_names[1]);
}

static mw_status check_ends(mw_run *run, const mw_data *data, const mw_graph *graph)
{
    for (size_t edge = 0; edge < graph->n_edges; edge++)
        if (MW_MAX((uint32_t)graph->from[edge], (uint32_t)graph->to[edge]) >= graph->n_vertices)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: edge %zu joins %d and %d, but there are %zu vertices, numbered "
                           "from 0",
                           mw_source_name(data), edge + 1, graph->from[edge], graph->to[edge],
                           graph->n_vertices);
    return MW_OK;
}

static mw_status adopt_graph(mw_run *run, const mw_data *data, bool bipartite, mw_graph *graph)
{
    *graph = data->graph;
    MW_TRY(mw_check_graph_size(run, data, graph->n_vertices, graph->n_edges));
    MW_TRY(check_ends(run, data, graph));
    if (graph->labels.count == 0)
        MW_TRY(mw_numbered_labels(run, "", graph->n_vertices, &graph->labels));
    if (graph->labels.count != graph->n_vertices)
        return mw_fail(run, MW_BAD_DATA, "%s has %zu labels for %zu vertices. Give one each",
                       mw_source_name(data), graph->labels.count, graph->n_vertices);
    return bipartite ? mw_warn(run, "--bipartite changed nothing, since this graph declares its "
                                    "vertices, and so keeps them apart already.")
                     : MW_OK;
}

static mw_status check_weights(mw_run *run, const mw_data *data, const mw_graph *graph)
{
    double total = graph->weights ? 0.0 : (double)graph->n_edges;
    for (size_t edge = 0; graph->weights && edge < graph->n_edges; edge++) {
        const double weight = graph->weights[edge];
        if (!(weight >= 0.0 && weight <= DBL_MAX))
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the weight between \"%.100s\" and \"%.100s\" is %g. Modularity "
                           "needs finite weights, none of them negative",
                           mw_source_name(data), graph->labels.text[graph->from[edge]],
                           graph->labels.text[graph->to[edge]], weight);
        total += weight;
    }
    if (total == 0.0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the graph has no edges%s, so it has no communities to find",
                       mw_source_name(data), graph->n_edges ? " of a weight above zero" : "");
    if (!isfinite(4.0 * total))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the weights are too large to add up. Divide them all by one number, "
                       "which leaves the communities as they are",
                       mw_source_name(data));
    return MW_OK;
}

static mw_status refuse_column_options(mw_run *run, const mw_data *data,
                                       const mw_communities_options *options)
{
    const mw_common_options *common = &options->common;
    if (!options->baskets && !common->columns && !common->weights && !common->drop && !common->id)
        return MW_OK;
    return mw_fail(run, MW_BAD_USAGE,
                   "%s is a %s, and has no columns to name. Leave out --baskets, --columns, "
                   "--weights, --drop and --id, or give a table",
                   mw_source_name(data), data->kind == MW_GRAPH ? "graph" : "sparse matrix");
}

mw_status mw_read_edges(mw_run *run, const mw_data *data, const mw_communities_options *options,
                        mw_edges *edges)
{
    *edges = (mw_edges){0};
    if (data->kind == MW_GRAPH || data->kind == MW_SPARSE)
        MW_TRY(refuse_column_options(run, data, options));
    if (data->kind == MW_GRAPH)
        MW_TRY(adopt_graph(run, data, options->bipartite, &edges->graph));
    else if (data->kind == MW_SPARSE)
        MW_TRY(mw_matrix_edges(run, data, options->bipartite, edges));
    else if (options->baskets)
        MW_TRY(mw_basket_edges(run, data, options, edges));
    else
        MW_TRY(mw_table_edges(run, data, options->bipartite, edges));
    MW_TRY(mw_check_graph_size(run, data, edges->graph.n_vertices, edges->graph.n_edges));
    return check_weights(run, data, &edges->graph);
}
