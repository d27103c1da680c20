/* GML: keys with values, which are numbers, strings or lists in brackets. */
#include "io/read/entities.h"
#include "io/read/graph/declared.h"
#include "io/read/graph/words.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 16 };

typedef enum token_kind { END, OPEN, CLOSE, TEXT } token_kind;

typedef struct gml {
    mw_words words;
    mw_declared_graph graph;
    token_kind kind;
    char *text; /* of the latest token; of a string of several lines, the first */
    size_t capacity;
    int n_graphs;
} gml;

/* What a node or an edge has said so far. */
typedef struct item {
    int32_t id, source, target;
    const char *label;
    double weight;
    bool has_weight;
} item;

typedef enum list_kind { TOP, GRAPH, NODE, EDGE, OTHER } list_kind;

static mw_status keep_text(gml *g, const char *text, size_t length)
{
    if (length >= g->capacity) {
        g->capacity = 2 * length + 1;
        MW_RESIZE(g->words.reader->run, g->text, g->capacity);
    }
    *(char *)mempcpy(g->text, text, length) = '\0';
    g->kind = TEXT;
    return MW_OK;
}

static mw_status take_string(gml *g)
{
    mw_words *words = &g->words;
    const size_t line = words->text.line;
    MW_TRY(keep_text(g, words->at + 1, strcspn(words->at + 1, "\"")));
    char *close = strchr(words->at + 1, '"');
    while (!close) {
        MW_TRY(mw_text_next_line(&words->text, &words->at, NULL));
        if (!words->at)
            return mw_fail_at_line(words->reader, line, "a quote opens here, and none closes it");
        close = strchr(words->at, '"');
    }
    words->at = close + 1;
    return MW_OK;
}

static mw_status next_token(gml *g)
{
    mw_words *words = &g->words;
    if (!mw_has_word(words) || *words->at == '#')
        MW_TRY(mw_next_filled_line(words));
    const char *at = words->at;
    g->kind = !at ? END : *at == '[' ? OPEN : *at == ']' ? CLOSE : TEXT;
    if (!at)
        return MW_OK;
    if (*at == '"')
        return take_string(g);
    const size_t length = g->kind == TEXT ? strcspn(at, " \t[]\"") : 1;
    words->at += length;
    return g->kind == TEXT ? keep_text(g, at, length) : MW_OK;
}

/* In place, since no entity is shorter than its character. */
static const char *decode_entities(char *text)
{
    char *to = text;
    for (char *at = text; *at;) {
        const gunichar character = *at == '&' ? mw_take_entity(&at) : 0;
        if (character)
            to += g_unichar_to_utf8(character, to);
        else
            *to++ = *at++;
    }
    *to = '\0';
    return text;
}

static mw_status note_value(gml *g, list_kind list, const char *key, item *it)
{
    const size_t line = g->words.text.line;
    if (list == GRAPH && strcmp(key, "directed") == 0)
        g->graph.directed = strcmp(g->text, "0") != 0;
    if (list == NODE && strcmp(key, "id") == 0)
        return mw_mention_vertex(&g->graph, line, g->text, &it->id);
    if (list == NODE && (strcmp(key, "label") == 0 || (strcmp(key, "name") == 0 && !it->label)))
        return mw_keep_label(&g->graph, decode_entities(g->text), &it->label);
    if (list != EDGE)
        return MW_OK;
    if (strcmp(key, "source") == 0 || strcmp(key, "target") == 0)
        return mw_mention_vertex(&g->graph, line, g->text, *key == 's' ? &it->source : &it->target);
    if (strcmp(key, "weight") != 0 && (strcmp(key, "value") != 0 || it->has_weight))
        return MW_OK;
    it->has_weight = true;
    return mw_parse_weight(g->words.reader, line, g->text, &it->weight);
}

static mw_status finish_item(gml *g, list_kind list, size_t line, const item *it)
{
    mw_reader *reader = g->words.reader;
    if (list == NODE && it->id < 0)
        return mw_fail_at_line(reader, line, "this node has no id. Give it one");
    if (list == EDGE && (it->source < 0 || it->target < 0))
        return mw_fail_at_line(reader, line, "this edge lacks its source or its target. Give both");
    if (list == GRAPH && ++g->n_graphs > 1)
        return mw_fail_at_line(reader, line, "a second graph begins here. Save one to a file");
    if (list == EDGE)
        return mw_append_edge(reader->run, &g->graph.edges, it->source, it->target, it->weight);
    if (list != NODE)
        return MW_OK;
    g->graph.vertices[it->id].label = it->label;
    return mw_declare_vertex(&g->graph, line, it->id);
}

static list_kind kind_of_list(list_kind parent, const char *key)
{
    if (parent == TOP && strcmp(key, "graph") == 0)
        return GRAPH;
    if (parent == GRAPH && strcmp(key, "node") == 0)
        return NODE;
    return parent == GRAPH && strcmp(key, "edge") == 0 ? EDGE : OTHER;
}

static mw_status read_list(gml *g, list_kind list, int depth)
{
    const size_t line = g->words.text.line;
    item it = {.id = -1, .source = -1, .target = -1, .weight = 1.0};
    if (depth > MW_MAX_NESTING)
        return mw_fail_at_words(&g->words, "lists are nested deeper than the limit of %d",
                                MW_MAX_NESTING);
    MW_TRY(next_token(g));
    while (g->kind == TEXT) {
        char key[LONGEST_KEY] = {0};
        for (size_t i = 0; i + 1 < sizeof key && g->text[i]; i++)
            key[i] = g_ascii_tolower(g->text[i]);
        MW_TRY(next_token(g));
        if (g->kind == CLOSE || g->kind == END)
            return mw_fail_at_words(&g->words, "the key \"%.100s\" has no value. Give it one",
                                    g->text);
        MW_TRY(g->kind == OPEN ? read_list(g, kind_of_list(list, key), depth + 1)
                               : note_value(g, list, key, &it));
        MW_TRY(next_token(g));
    }
    if (g->kind == END && list != TOP)
        return mw_fail_at_line(g->words.reader, line,
                               "this bracket is never closed. Check that the file is whole");
    if (g->kind != (list == TOP ? END : CLOSE))
        return mw_fail_at_words(&g->words, "there is a bracket where a key should be");
    return finish_item(g, list, line, &it);
}

static mw_status read_gml(mw_reader *reader, mw_data *data)
{
    gml g = {.graph.reader = reader};
    MW_TRY(mw_open_words(reader, '#', &g.words));
    MW_TRY(read_list(&g, TOP, 0));
    mw_text_close(&g.words.text);
    if (g.n_graphs == 0)
        return mw_fail_in_file(reader,
                               "it has no `graph [ ... ]`. Check that it is the right file");
    return mw_finish_declared_graph(&g.graph, data);
}

static bool recognises(const mw_reader *reader)
{
    const char *head = mw_head_past_comments(reader, '#');
    if (g_str_has_prefix(head, "Creator \""))
        return true;
    if (g_str_has_prefix(head, "graph") && head[5 + strspn(head + 5, " \t\r\n")] == '[')
        return true;
    return mw_has_extension(reader, "gml");
}

const mw_file_format mw_gml_format = {"GML graph", recognises, read_gml};
