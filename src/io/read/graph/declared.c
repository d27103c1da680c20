#include "io/read/graph/declared.h"

#include "io/read/spelling.h"

#include <string.h>

mw_status mw_mention_vertex(mw_declared_graph *graph, size_t line, const char *id, int32_t *vertex)
{
    mw_run *run = graph->reader->run;
    const size_t count = graph->ids.count;
    MW_TRY(mw_dictionary_add(run, &graph->ids, id, strlen(id), vertex));
    if (graph->ids.count == count)
        return MW_OK;
    if (count == graph->capacity) {
        graph->capacity = 2 * count + 1;
        MW_RESIZE(run, graph->vertices, graph->capacity);
    }
    graph->vertices[count] = (struct mw_declared_vertex){.first_line = line};
    return MW_OK;
}

mw_status mw_declare_vertex(mw_declared_graph *graph, size_t line, int32_t vertex)
{
    if (graph->vertices[vertex].is_declared)
        return mw_fail_at_line(graph->reader, line,
                               "the vertex \"%.100s\" is declared again. Give each its own id",
                               graph->ids.text[vertex]);
    graph->vertices[vertex].is_declared = true;
    return MW_OK;
}

mw_status mw_keep_label(mw_declared_graph *graph, const char *text, const char **label)
{
    int32_t code = 0;
    MW_TRY(mw_tidy_label(graph->reader->run, text, &text));
    MW_TRY(mw_dictionary_add(graph->reader->run, &graph->labels, text, strlen(text), &code));
    *label = *text ? graph->labels.text[code] : NULL;
    return MW_OK;
}

/* A label that several vertices share is followed by each one's id. */
static mw_status tell_twins_apart(mw_declared_graph *graph, const char **text)
{
    mw_run *run = graph->reader->run;
    const mw_labels labels = {graph->ids.count, text};
    int32_t *first;
    bool *is_shared;
    MW_TRY(mw_match_labels(run, labels, labels, &first));
    MW_NEW(run, is_shared, labels.count);
    for (size_t v = 0; v < labels.count; v++)
        is_shared[first[v]] |= (size_t)first[v] != v;
    for (size_t v = 0; v < labels.count; v++)
        if (is_shared[first[v]])
            MW_TRY(mw_format(run, &text[v], "%s (%s)", text[v], graph->ids.text[v]));
    mw_release(run, is_shared);
    mw_release(run, first);
    return MW_OK;
}

mw_status mw_finish_declared_graph(mw_declared_graph *graph, mw_data *data)
{
    const size_t n = graph->ids.count;
    const char **text;
    MW_NEW_UNSET(graph->reader->run, text, n);
    for (size_t v = 0; v < n; v++) {
        const struct mw_declared_vertex *vertex = &graph->vertices[v];
        if (!vertex->is_declared)
            return mw_fail_at_line(graph->reader, vertex->first_line,
                                   "an edge ends at \"%.100s\", but no vertex has that id. Declare "
                                   "it, or remove the edge",
                                   graph->ids.text[v]);
        text[v] = vertex->label ? vertex->label : graph->ids.text[v];
    }
    mw_release(graph->reader->run, graph->vertices);
    if (graph->labels.count > 0)
        MW_TRY(tell_twins_apart(graph, text));
    data->kind = MW_GRAPH;
    data->graph = (mw_graph){.n_vertices = n, .labels = {n, text}, .directed = graph->directed};
    mw_adopt_edges(&graph->edges, &data->graph);
    return MW_OK;
}
