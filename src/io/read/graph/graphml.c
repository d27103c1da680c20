/* GraphML: nodes and edges, whose labels and weights are data under declared keys. */
#include "io/read/graph/declared.h"
#include "io/read/graph/words.h"
#include "io/read/source.h"
#include "io/read/xml.h"

#include <glib.h>
#include <string.h>

enum { NONE = -1 };

/* What a key's data mean. Of two that may do for a label or a weight, the later here is taken. */
typedef enum meaning { NOTHING, NAME, LABEL, VALUE, WEIGHT } meaning;

typedef struct graphml {
    mw_xml_walk walk;
    mw_declared_graph graph;
    int depth, n_graphs;

    mw_dictionary keys; /* the ids of those with a meaning */
    meaning *meanings;
    meaning key;        /* of the <key> that is open */
    meaning weight_key; /* the meaning that gives weights */
    double default_weight;

    int32_t node, source, target; /* of the innermost <node> or <edge> that is open */
    double weight;
    meaning content; /* of the text that is being gathered */
} graphml;

static size_t line_of(const graphml *g)
{
    return mw_walk_line(&g->walk);
}

static bool is(const char *element, const char *name)
{
    return strcmp(element, name) == 0;
}

static meaning meaning_of_key(const char **attributes)
{
    const char *name = mw_xml_attribute(attributes, "attr.name"),
               *owner = mw_xml_attribute(attributes, "for");
    const bool is_for_all = !*owner || strcmp(owner, "all") == 0;
    if (strcmp(mw_xml_attribute(attributes, "yfiles.type"), "nodegraphics") == 0)
        return NAME; /* yEd's, whose only text is the label */
    if (is_for_all || strcmp(owner, "node") == 0)
        if (mw_same_ignoring_case(name, "name") || mw_same_ignoring_case(name, "label"))
            return mw_same_ignoring_case(name, "name") ? NAME : LABEL;
    if (is_for_all || strcmp(owner, "edge") == 0)
        if (mw_same_ignoring_case(name, "value") || mw_same_ignoring_case(name, "weight"))
            return mw_same_ignoring_case(name, "value") ? VALUE : WEIGHT;
    return NOTHING;
}

static mw_status open_key(graphml *g, const char **attributes)
{
    mw_run *run = g->graph.reader->run;
    const char *id = mw_xml_attribute(attributes, "id");
    int32_t code = 0;
    g->key = meaning_of_key(attributes);
    if (g->key == NOTHING)
        return MW_OK;
    MW_TRY(mw_dictionary_add(run, &g->keys, id, strlen(id), &code));
    MW_RESIZE(run, g->meanings, g->keys.count);
    g->meanings[code] = g->key;
    g->weight_key = MW_MAX(g->weight_key, g->key);
    return MW_OK;
}

static mw_status mention(graphml *g, const char **attributes, const char *name, int32_t *vertex)
{
    const char *id = mw_xml_attribute(attributes, name);
    if (!*id)
        return mw_fail_at_line(g->graph.reader, line_of(g),
                               "this element lacks the attribute \"%s\". Add it", name);
    return mw_mention_vertex(&g->graph, line_of(g), id, vertex);
}

static void gather(graphml *g, meaning content)
{
    g->content = content;
    g->walk.collects = content != NOTHING;
    g->walk.length = 0;
}

static void open_data(graphml *g, const char *key)
{
    const int32_t code = mw_dictionary_find(&g->keys, key, strlen(key));
    const meaning found = code == MW_MISSING_CODE ? NOTHING : g->meanings[code];
    const bool fits =
        found >= VALUE ? g->source != NONE && found == g->weight_key : g->node != NONE;
    gather(g, fits ? found : NOTHING);
}

static mw_status open_element(mw_xml_walk *walk, const char *element, const char **attributes)
{
    graphml *g = (graphml *)walk;
    mw_reader *reader = g->graph.reader;
    g->depth++;
    if (is(element, "key"))
        return open_key(g, attributes);
    if (is(element, "node")) {
        MW_TRY(mention(g, attributes, "id", &g->node));
        return mw_declare_vertex(&g->graph, line_of(g), g->node);
    }
    if (is(element, "edge")) {
        g->node = NONE;
        g->weight = g->default_weight;
        g->graph.directed |= strcmp(mw_xml_attribute(attributes, "directed"), "true") == 0;
        MW_TRY(mention(g, attributes, "source", &g->source));
        return mention(g, attributes, "target", &g->target);
    }
    if (is(element, "hyperedge"))
        return mw_fail_at_line(reader, line_of(g),
                               "hyperedges are not read. Save them as a table, for --baskets");
    if (is(element, "graph") && g->depth == 2 && ++g->n_graphs > 1)
        return mw_fail_at_line(reader, line_of(g),
                               "a second graph begins here. Save one to a file");
    if (is(element, "graph")) {
        g->node = NONE;
        g->graph.directed |= strcmp(mw_xml_attribute(attributes, "edgedefault"), "directed") == 0;
    } else if (is(element, "data")) {
        open_data(g, mw_xml_attribute(attributes, "key"));
    } else if (is(element, "default") && g->key >= VALUE && g->key == g->weight_key) {
        gather(g, g->key);
    }
    return MW_OK;
}

static mw_status close_content(graphml *g, double *weight)
{
    const meaning content = g->content;
    MW_TRY(mw_walk_add_text(&g->walk, "", 1));
    gather(g, NOTHING);
    const char *text = g_strstrip(g->walk.text);
    if (content >= VALUE)
        return mw_parse_weight(g->graph.reader, line_of(g), text, weight);
    if (g->node == NONE || !*text || (content == NAME && g->graph.vertices[g->node].label))
        return MW_OK;
    return mw_keep_label(&g->graph, text, &g->graph.vertices[g->node].label);
}

static mw_status close_element(mw_xml_walk *walk, const char *element)
{
    graphml *g = (graphml *)walk;
    g->depth--;
    if (g->content != NOTHING && is(element, "data"))
        return close_content(g, &g->weight);
    if (g->content != NOTHING && is(element, "default"))
        return close_content(g, &g->default_weight);
    if (is(element, "key"))
        g->key = NOTHING;
    if (is(element, "node"))
        g->node = NONE;
    if (!is(element, "edge") || g->source == NONE)
        return MW_OK;
    const int32_t source = g->source;
    g->source = NONE;
    return mw_append_edge(g->graph.reader->run, &g->graph.edges, source, g->target, g->weight);
}

static mw_status read_bytes(mw_xml_source *source, void *bytes, size_t size, size_t *n_read)
{
    return mw_source_read(source->walk->reader, bytes, size, n_read);
}

static mw_status refuse(const mw_xml_walk *walk, const char *cause)
{
    return mw_fail_at_line(walk->reader, mw_walk_line(walk),
                           "this is not valid XML for a graph (%s). Check that the file is whole",
                           cause);
}

static mw_status read_graphml(mw_reader *reader, mw_data *data)
{
    graphml g = {.walk = {.start = open_element, .end = close_element, .reader = reader},
                 .graph.reader = reader,
                 .default_weight = 1.0,
                 .node = NONE,
                 .source = NONE};
    MW_TRY(mw_source_rewind(reader));
    MW_TRY(mw_walk_xml(&(mw_xml_source){read_bytes, refuse, &g.walk}));
    if (g.n_graphs == 0)
        return mw_fail_in_file(reader, "it has no <graph>. Check that it is the right file");
    return mw_finish_declared_graph(&g.graph, data);
}

static bool recognises(const mw_reader *reader)
{
    return mw_has_extension(reader, "graphml") ||
           (*mw_head_past_comments(reader, '\0') == '<' && strstr(reader->head, "<graphml"));
}

const mw_file_format mw_graphml_format = {"GraphML graph", recognises, read_graphml};
