#include "methods/clustering/communities/output.h"

#include "core/result.h"

enum {
    LEADERS = 10,
    COLOURS = 8,          /* that a reader can tell apart */
    WHOLE_VERTICES = 400, /* a graph up to both sizes is drawn whole */
    WHOLE_EDGES = 3000,
};

static const double STABLE = 0.9;
static const double CRUMB = 0.1; /* a community's size against the largest */

/* The members with the most weight inside their community, for each of the linked ones. */
typedef struct leaders {
    int32_t vertex[MW_LINKED_COMMUNITIES][LEADERS];
    int count[MW_LINKED_COMMUNITIES];
} leaders;

static void find_leaders(const mw_description *d, size_t n, leaders *found)
{
    for (int32_t v = 0; v < (int32_t)n; v++) {
        const int32_t c = d->cluster[v];
        if (c >= d->n_linked)
            continue;
        int32_t *list = found->vertex[c];
        int at = found->count[c];
        for (; at > 0 && d->inside_degree[list[at - 1]] < d->inside_degree[v]; at--)
            if (at < LEADERS)
                list[at] = list[at - 1];
        if (at < LEADERS)
            list[at] = v;
        found->count[c] = MW_MIN(found->count[c] + 1, LEADERS);
    }
}

static mw_status add_sides(mw_run *run, const mw_edges *edges)
{
    int32_t *side;
    MW_NEW(run, side, edges->graph.n_vertices);
    for (size_t v = edges->n_first_side; v < edges->graph.n_vertices; v++)
        side[v] = 1;
    return mw_add_text_column(run, "side", side, (mw_labels){2, edges->side_names});
}

static mw_status add_vertex_tables(mw_run *run, const mw_edges *edges, const mw_description *d)
{
    MW_TRY(mw_begin_labelled_table(run, "clusters", edges->graph.labels));
    MW_TRY(mw_add_integer_column(run, "cluster", d->cluster, 1));
    MW_TRY(mw_begin_labelled_table(run, "vertices", edges->graph.labels));
    MW_TRY(mw_add_integer_column(run, "cluster", d->cluster, 1));
    if (d->core) {
        MW_TRY(mw_add_integer_column(run, "core_group", d->core, 1));
        MW_TRY(mw_add_column(run, "stability", d->stability, 1));
    }
    MW_TRY(mw_add_column(run, "degree", d->degree, 1));
    MW_TRY(mw_add_column(run, "inside_degree", d->inside_degree, 1));
    return edges->n_first_side > 0 ? add_sides(run, edges) : MW_OK;
}

static mw_status add_communities(mw_run *run, const mw_graph *graph, const mw_description *d)
{
    const size_t count = (size_t)d->n_communities;
    int32_t *number, *leader;
    const char **leader_label;
    MW_NEW_UNSET(run, number, count);
    MW_NEW_UNSET(run, leader, count);
    MW_NEW(run, leader_label, count);
    for (int32_t v = 0; v < (int32_t)graph->n_vertices; v++) {
        const int32_t c = d->cluster[v];
        if (!leader_label[c] || d->inside_degree[v] > d->inside_degree[leader[c]]) {
            number[c] = c;
            leader[c] = v;
            leader_label[c] = graph->labels.text[v];
        }
    }
    MW_TRY(mw_begin_table(run, "communities", count));
    MW_TRY(mw_add_integer_column(run, "cluster", number, 1));
    MW_TRY(mw_add_integer_column(run, "size", d->size, 0));
    MW_TRY(mw_add_text_column(run, "leader", NULL, (mw_labels){count, leader_label}));
    MW_TRY(mw_add_column(run, "inside_weight", d->inside, 1));
    MW_TRY(mw_add_column(run, "outside_weight", d->outside, 1));
    MW_TRY(mw_add_column(run, "modularity", d->contribution, 1));
    return d->core ? mw_add_column(run, "stability", d->mean_stability, 1) : MW_OK;
}

static mw_status add_leaders(mw_run *run, const mw_graph *graph, const mw_description *d,
                             const leaders *found)
{
    enum { MOST = MW_LINKED_COMMUNITIES * LEADERS };
    const char *label[MOST];
    int32_t cluster[MOST];
    double inside_degree[MOST], stability[MOST];
    size_t count = 0;
    for (int32_t c = 0; c < d->n_linked; c++) {
        for (int i = 0; i < found->count[c]; i++, count++) {
            const int32_t v = found->vertex[c][i];
            label[count] = graph->labels.text[v];
            cluster[count] = c;
            inside_degree[count] = d->inside_degree[v];
            stability[count] = d->core ? d->stability[v] : 0.0;
        }
    }
    MW_TRY(mw_begin_labelled_table(run, "leaders", (mw_labels){count, label}));
    MW_TRY(mw_add_integer_column(run, "cluster", cluster, 1));
    MW_TRY(mw_add_column(run, "inside_degree", inside_degree, 1));
    return d->core ? mw_add_column(run, "stability", stability, 1) : MW_OK;
}

static mw_status add_weights(mw_run *run, const mw_graph *graph)
{
    return graph->weights ? mw_add_column(run, "weight", graph->weights, 1)
                          : mw_add_column(run, "weight", &(double){1.0}, 0);
}

static mw_status add_links(mw_run *run, const mw_description *d)
{
    mw_edge_buffer buffer = {0};
    for (int32_t a = 0; a < d->n_linked; a++)
        for (int32_t b = a + 1; b < d->n_linked; b++)
            if (d->links[a * d->n_linked + b] > 0.0)
                MW_TRY(mw_append_edge(run, &buffer, a, b, d->links[a * d->n_linked + b]));
    mw_graph links;
    mw_adopt_edges(&buffer, &links);
    MW_TRY(mw_begin_table(run, "links", links.n_edges));
    MW_TRY(mw_add_integer_column(run, "from", links.from, 1));
    MW_TRY(mw_add_integer_column(run, "to", links.to, 1));
    return add_weights(run, &links);
}

static mw_status draw_whole_graph(mw_run *run, const mw_graph *graph)
{
    MW_TRY(mw_begin_table(run, "edges", graph->n_edges));
    MW_TRY(mw_add_text_column(run, "from", graph->from, graph->labels));
    MW_TRY(mw_add_text_column(run, "to", graph->to, graph->labels));
    MW_TRY(add_weights(run, graph));
    return mw_add_view(
        run,
        &(mw_view){
            .kind = "network",
            .title = "The graph",
            .caption = "Every vertex, coloured by its community and sized by its degree.",
            .tables = MW_LABELS_OF("vertices", "edges"),
            .settings = MW_SETTINGS({"color", .text = "cluster"}, {"size", .text = "degree"},
                                    {"color-type", .text = "category"},
                                    {"color-title", .text = "Community"}, {"wide", .text = "true"}),
        });
}

/* Leaves out the tail of crumbs that are linked to nothing. */
static int32_t count_drawn(const mw_description *d)
{
    int32_t last = d->n_linked - 1;
    for (; last > 0 && d->size[last] < CRUMB * d->size[0]; last--)
        for (int32_t c = 0; c < last; c++)
            if (d->links[last * d->n_linked + c] > 0.0)
                return last + 1;
    return last + 1;
}

static mw_status draw_communities(mw_run *run, const mw_description *d)
{
    const char *limit;
    const char *colour = d->n_communities <= COLOURS ? "cluster" : NULL;
    MW_TRY(mw_format(run, &limit, "%d", count_drawn(d)));
    MW_TRY(mw_add_view(
        run,
        &(mw_view){
            .kind = "network",
            .title = "The graph of communities",
            .caption = "Each disc is a community, sized by its number of vertices. The thicker "
                       "a line, the more weight runs between the two.",
            .tables = MW_LABELS_OF("communities", "links", "leaders"),
            .settings =
                MW_SETTINGS({"label", .text = "cluster"}, {"size", .text = "size"},
                            {"limit", .text = limit}, {"plural", .text = "communities"},
                            {"color", .text = colour}, {"color-title", .text = "Community"},
                            {"members", .text = "leaders"}, {"member-of", .text = "cluster"}),
        }));
    if (!d->core)
        return MW_OK;
    return mw_add_view(
        run, &(mw_view){
                 .kind = "histogram",
                 .title = "Stability of the vertices",
                 .caption = "At 1, every independent run put the vertex with all the rest of its "
                            "community. A vertex near 0 could as well belong to another.",
                 .tables = MW_LABELS_OF("vertices"),
                 .settings =
                     MW_SETTINGS({"value", .text = "stability"}, {"y-title", .text = "Vertices"}),
             });
}

static mw_status tell_partition(mw_run *run, const mw_graph *graph, const mw_description *d,
                                const leaders *found)
{
    const char *names[LEADERS], *listed;
    const size_t n_named = (size_t)MW_MIN(found->count[0], 3);
    for (size_t i = 0; i < n_named; i++)
        names[i] = graph->labels.text[found->vertex[0][i]];
    MW_TRY(mw_list_in_words(run, (mw_labels){n_named, names}, n_named, &listed));
    size_t n_isolated = 0;
    for (size_t v = 0; v < graph->n_vertices; v++)
        n_isolated += d->degree[v] == 0.0;

    MW_TRY(mw_add_number(run, "modularity", d->modularity));
    MW_TRY(mw_add_count(run, "communities", (size_t)d->n_communities));
    MW_TRY(mw_add_count(run, "isolated_vertices", n_isolated));
    MW_TRY(mw_add_finding(run,
                          "The graph has %d %s, with a modularity of %.4f; %.0f%% of the %s within "
                          "a community.",
                          d->n_communities, d->n_communities == 1 ? "community" : "communities",
                          d->modularity, 100.0 * d->inside_share,
                          graph->weights ? "edges' weight lies" : "edges lie"));
    MW_TRY(mw_add_finding(run, "The largest holds %d of the %zu vertices, led by %s.", d->size[0],
                          graph->n_vertices, listed));
    if (n_isolated == 0)
        return MW_OK;
    return mw_add_finding(run, "%zu %s no edge, and such a vertex is a community by itself.",
                          n_isolated, n_isolated == 1 ? "vertex has" : "vertices have");
}

static mw_status tell_stability(mw_run *run, size_t n, const mw_description *d)
{
    double sum = 0.0, n_stable = 0.0;
    for (size_t v = 0; v < n; v++) {
        sum += d->stability[v];
        n_stable += d->stability[v] >= STABLE;
    }
    MW_TRY(mw_add_count(run, "core_groups", (size_t)d->n_cores));
    MW_TRY(mw_add_number(run, "mean_stability", sum / (double)n));
    MW_TRY(mw_add_count(run, "ensemble_size", d->n_runs));
    return mw_add_finding(run,
                          "The %zu independent runs agree on %d core group%s, and %.0f%% of the "
                          "vertices have a stability of %g or more.",
                          d->n_runs, d->n_cores, mw_plural((size_t)d->n_cores),
                          100.0 * n_stable / (double)n, STABLE);
}

mw_status mw_report_communities(mw_run *run, const mw_edges *edges,
                                const mw_description *description)
{
    const mw_graph *graph = &edges->graph;
    leaders found = {0};
    find_leaders(description, graph->n_vertices, &found);
    MW_TRY(tell_partition(run, graph, description, &found));
    if (description->core)
        MW_TRY(tell_stability(run, graph->n_vertices, description));
    MW_TRY(add_communities(run, graph, description));
    MW_TRY(add_vertex_tables(run, edges, description));
    MW_TRY(add_leaders(run, graph, description, &found));
    MW_TRY(add_links(run, description));
    if (graph->n_vertices <= WHOLE_VERTICES && graph->n_edges <= WHOLE_EDGES)
        MW_TRY(draw_whole_graph(run, graph));
    return draw_communities(run, description);
}
