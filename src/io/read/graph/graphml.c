/* GraphML: nodes and edges, whose labels and weights are data under declared keys. */
#include "io/read/graph/declared.h"
#include "io/read/graph/words.h"
#include "io/read/source.h"

#include <expat.h>
#include <glib.h>
#include <string.h>

enum { CHUNK = 1 << 16, NONE = -1 };

/* What a key's data mean. Of two that may do for a label or a weight, the later here is taken. */
typedef enum meaning { NOTHING, NAME, LABEL, VALUE, WEIGHT } meaning;

typedef struct graphml {
    XML_Parser parser;
    mw_status status;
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
    char *text;
    size_t length, capacity;
} graphml;

static size_t line_of(const graphml *g)
{
    return XML_GetCurrentLineNumber(g->parser);
}

static bool is(const char *element, const char *name)
{
    const char *colon = strrchr(element, ':');
    return strcmp(colon ? colon + 1 : element, name) == 0;
}

/* "" if there is none. */
static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static meaning meaning_of_key(const char **attributes)
{
    const char *name = attribute(attributes, "attr.name"), *owner = attribute(attributes, "for");
    const bool is_for_all = !*owner || strcmp(owner, "all") == 0;
    if (strcmp(attribute(attributes, "yfiles.type"), "nodegraphics") == 0)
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
    const char *id = attribute(attributes, "id");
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
    const char *id = attribute(attributes, name);
    if (!*id)
        return mw_fail_at_line(g->graph.reader, line_of(g),
                               "this element lacks the attribute \"%s\". Add it", name);
    return mw_mention_vertex(&g->graph, line_of(g), id, vertex);
}

static void open_data(graphml *g, const char *key)
{
    const int32_t code = mw_dictionary_find(&g->keys, key, strlen(key));
    const meaning found = code == MW_MISSING_CODE ? NOTHING : g->meanings[code];
    const bool fits =
        found >= VALUE ? g->source != NONE && found == g->weight_key : g->node != NONE;
    g->content = fits ? found : NOTHING;
    g->length = 0;
}

static mw_status open_element(graphml *g, const char *element, const char **attributes)
{
    mw_reader *reader = g->graph.reader;
    if (++g->depth > MW_MAX_NESTING)
        return mw_fail_at_line(reader, line_of(g),
                               "elements are nested deeper than the limit of %d", MW_MAX_NESTING);
    if (is(element, "key"))
        return open_key(g, attributes);
    if (is(element, "node")) {
        MW_TRY(mention(g, attributes, "id", &g->node));
        return mw_declare_vertex(&g->graph, line_of(g), g->node);
    }
    if (is(element, "edge")) {
        g->node = NONE;
        g->weight = g->default_weight;
        g->graph.directed |= strcmp(attribute(attributes, "directed"), "true") == 0;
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
        g->graph.directed |= strcmp(attribute(attributes, "edgedefault"), "directed") == 0;
    } else if (is(element, "data")) {
        open_data(g, attribute(attributes, "key"));
    } else if (is(element, "default") && g->key >= VALUE && g->key == g->weight_key) {
        g->content = g->key;
        g->length = 0;
    }
    return MW_OK;
}

static mw_status add_text(graphml *g, const char *text, size_t length)
{
    if (g->length + length > MW_MAX_FIELD_BYTES)
        return mw_fail_at_line(g->graph.reader, line_of(g),
                               "a value is longer than the limit of %d MB",
                               MW_MAX_FIELD_BYTES >> 20);
    if (g->length + length >= g->capacity) {
        g->capacity = 2 * (g->length + length) + 1;
        MW_RESIZE(g->graph.reader->run, g->text, g->capacity);
    }
    *(char *)mempcpy(g->text + g->length, text, length) = '\0';
    g->length += length;
    return MW_OK;
}

static mw_status close_content(graphml *g, double *weight)
{
    const meaning content = g->content;
    g->content = NOTHING;
    MW_TRY(add_text(g, "", 0));
    const char *text = g_strstrip(g->text);
    if (content >= VALUE)
        return mw_parse_weight(g->graph.reader, line_of(g), text, weight);
    if (g->node == NONE || !*text || (content == NAME && g->graph.vertices[g->node].label))
        return MW_OK;
    return mw_keep_label(&g->graph, text, &g->graph.vertices[g->node].label);
}

static mw_status close_element(graphml *g, const char *element)
{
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

static void stop_unless_well(graphml *g, mw_status status)
{
    g->status = status;
    if (status != MW_OK)
        XML_StopParser(g->parser, XML_FALSE);
}

/* expat may still call a handler after it was stopped. */
static void on_open(void *user, const char *element, const char **attributes)
{
    graphml *g = user;
    if (g->status == MW_OK)
        stop_unless_well(g, open_element(g, element, attributes));
}

static void on_close(void *user, const char *element)
{
    graphml *g = user;
    if (g->status == MW_OK)
        stop_unless_well(g, close_element(g, element));
}

static void on_text(void *user, const char *text, int length)
{
    graphml *g = user;
    if (g->status == MW_OK && g->content != NOTHING)
        stop_unless_well(g, add_text(g, text, (size_t)length));
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

static mw_status parse(graphml *g)
{
    mw_reader *reader = g->graph.reader;
    char *chunk;
    MW_NEW_UNSET(reader->run, chunk, CHUNK);
    MW_TRY(mw_source_rewind(reader));
    for (size_t size = CHUNK; size == CHUNK;) {
        MW_TRY(mw_source_read(reader, chunk, CHUNK, &size));
        if (XML_Parse(g->parser, chunk, (int)size, size < CHUNK) == XML_STATUS_OK)
            continue;
        MW_TRY(g->status);
        return mw_fail_at_line(reader, line_of(g),
                               "this is not valid XML (%s). Check that the file is whole",
                               XML_ErrorString(XML_GetErrorCode(g->parser)));
    }
    return MW_OK;
}

static mw_status read_graphml(mw_reader *reader, mw_data *data)
{
    graphml g = {.parser = XML_ParserCreate(NULL),
                 .graph.reader = reader,
                 .default_weight = 1.0,
                 .node = NONE,
                 .source = NONE};
    if (!g.parser)
        return mw_fail(reader->run, MW_NO_MEMORY, "there is too little memory to read XML");
    MW_TRY(mw_source_defer(reader, free_parser, g.parser));
    XML_SetUserData(g.parser, &g);
    XML_SetElementHandler(g.parser, on_open, on_close);
    XML_SetCharacterDataHandler(g.parser, on_text);
    MW_TRY(parse(&g));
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
