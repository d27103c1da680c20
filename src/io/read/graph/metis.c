/* METIS: a header, and then a line for each vertex that lists its neighbours. */
#include "core/edges.h"
#include "io/read/graph/words.h"

enum { MOST_VERTEX_WEIGHTS = 1000 };

typedef struct metis {
    mw_words words;
    size_t n_vertices, n_edges;
    size_t n_skipped; /* a vertex's size and weights, which lead its line */
    bool has_weights;
    mw_edge_buffer edges;
    size_t n_loops;
    uint64_t balance; /* 0 if every edge is listed from both ends */
} metis;

static mw_status read_header(metis *m)
{
    mw_words *words = &m->words;
    size_t code = 0, n_vertex_weights = 1;
    MW_TRY(mw_next_filled_line(words));
    if (!words->at)
        return mw_fail_in_file(words->reader, "it is empty. Check that it is the right file");
    MW_TRY(mw_take_vertex_count(words, &m->n_vertices));
    MW_TRY(mw_take_count(words, "the number of edges", 0, MW_MAX_EDGES, &m->n_edges));
    if (mw_has_word(words))
        MW_TRY(mw_take_count(words, "a format code", 0, 111, &code));
    if (code % 10 > 1 || code / 10 % 10 > 1)
        return mw_fail_at_words(words, "the format code %zu should have only the digits 0 and 1",
                                code);
    if (mw_has_word(words))
        MW_TRY(mw_take_count(words, "the number of vertex weights", 0, MOST_VERTEX_WEIGHTS,
                             &n_vertex_weights));
    m->has_weights = code % 10;
    m->n_skipped = code / 100 + code / 10 % 10 * n_vertex_weights;
    return MW_OK;
}

static mw_status read_neighbours(metis *m, int32_t vertex)
{
    mw_words *words = &m->words;
    for (size_t i = 0; i < m->n_skipped; i++)
        mw_take_word(words);
    while (mw_has_word(words)) {
        int32_t other = 0;
        double weight = 1.0;
        MW_TRY(mw_take_vertex(words, m->n_vertices, &other));
        if (m->has_weights)
            MW_TRY(mw_take_weight(words, &weight));
        m->balance += mw_mirror_hash(vertex, other, weight);
        m->n_loops += vertex == other;
        if (vertex <= other)
            MW_TRY(mw_append_edge(words->reader->run, &m->edges, vertex, other, weight));
    }
    return MW_OK;
}

static mw_status check_totals(metis *m)
{
    mw_reader *reader = m->words.reader;
    MW_TRY(mw_next_filled_line(&m->words));
    if (m->words.at)
        return mw_fail_at_words(&m->words,
                                "the header announces %zu vertices, and this is one more. Correct "
                                "the header; an edge list needs another extension, such as .txt",
                                m->n_vertices);
    if (m->balance != 0)
        return mw_fail_in_file(reader,
                               "some edge is not listed alike, with the same weight, on the "
                               "lines of both its ends. METIS needs both");
    /* Writers count a loop as one edge, a half or none. */
    if (m->n_edges > m->edges.count || m->n_edges < m->edges.count - m->n_loops)
        return mw_fail_in_file(reader,
                               "the header announces %zu edges, but there are %zu. Check that the "
                               "file is whole, or correct its header",
                               m->n_edges, m->edges.count);
    return MW_OK;
}

static mw_status read_metis(mw_reader *reader, mw_data *data)
{
    metis m = {0};
    MW_TRY(mw_open_words(reader, '%', &m.words));
    MW_TRY(read_header(&m));
    /* Editors drop the empty lines of isolated vertices at the end. If lines with edges are
     * missing, the totals show it. */
    for (size_t vertex = 0; vertex < m.n_vertices && m.words.at; vertex++) {
        MW_TRY(mw_next_line(&m.words));
        MW_TRY(read_neighbours(&m, (int32_t)vertex));
    }
    MW_TRY(check_totals(&m));
    mw_text_close(&m.words.text);
    data->kind = MW_GRAPH;
    data->graph = (mw_graph){.n_vertices = m.n_vertices};
    mw_adopt_edges(&m.edges, &data->graph);
    return MW_OK;
}

static bool recognises(const mw_reader *reader)
{
    return mw_has_extension(reader, "graph") || mw_has_extension(reader, "metis");
}

const mw_file_format mw_metis_format = {"METIS graph", recognises, read_metis};
