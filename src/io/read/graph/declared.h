/* A graph whose file declares vertices by ids, and may give them labels too. */
#pragma once

#include "core/dictionary.h"
#include "core/edges.h"
#include "io/read/reader.h"

/* Zeroed but for its reader, it is empty. Edges may come before their vertices. */
typedef struct mw_declared_graph {
    mw_reader *reader;
    bool directed;
    mw_edge_buffer edges;
    mw_dictionary ids;
    mw_dictionary labels;
    struct mw_declared_vertex {
        size_t first_line;
        const char *label; /* may be NULL */
        bool is_declared;
    } * vertices;
    size_t capacity;
} mw_declared_graph;

/* The number of the vertex with that id. */
mw_status mw_mention_vertex(mw_declared_graph *graph, size_t line, const char *id, int32_t *vertex);

/* Fails if it was declared before. */
mw_status mw_declare_vertex(mw_declared_graph *graph, size_t line, int32_t vertex);

/* Copies the label; an empty one is none. */
mw_status mw_keep_label(mw_declared_graph *graph, const char *text, const char **label);

/* Fails if a vertex was only mentioned. Vertices go by their labels, unless these repeat. */
mw_status mw_finish_declared_graph(mw_declared_graph *graph, mw_data *data);
