/* Pajek: *Vertices, and then sections of edges in one of three forms. */
#include "io/read/graph/declared.h"
#include "io/read/graph/words.h"

#include <strings.h>

typedef struct pajek {
    mw_words words;
    mw_declared_graph graph;
    size_t n_vertices;
    size_t n_first_mode; /* 0 unless the network has two modes */
    size_t n_cells;      /* of the current *Matrix so far */
} pajek;

typedef mw_status (*line_reader)(pajek *p);

static mw_status add_edge(pajek *p, int32_t from, int32_t to, double weight)
{
    return mw_append_edge(p->words.reader->run, &p->graph.edges, from, to, weight);
}

static mw_status read_vertex(pajek *p)
{
    int32_t vertex = 0;
    MW_TRY(mw_take_vertex(&p->words, p->n_vertices, &vertex));
    return mw_keep_label(&p->graph, mw_take_word(&p->words), &p->graph.vertices[vertex].label);
}

/* What follows the weight, or stands in its place, are settings such as `c Blue` and `l "text"`. */
static bool is_setting(const char *word)
{
    static const char *const settings[] = {"c",  "l",  "p",  "w",   "s",    "a",   "ap",
                                           "lp", "lr", "lc", "la",  "h1",   "h2",  "a1",
                                           "a2", "k1", "k2", "fos", "lphi", "font"};
    for (size_t i = 0; i < MW_COUNT(settings); i++)
        if (mw_same_ignoring_case(word, settings[i]))
            return true;
    return word[0] == '[';
}

static mw_status read_edge(pajek *p)
{
    int32_t from = 0, to = 0;
    double weight = 1.0;
    MW_TRY(mw_take_vertex(&p->words, p->n_vertices, &from));
    MW_TRY(mw_take_vertex(&p->words, p->n_vertices, &to));
    const char *word = mw_take_word(&p->words);
    if (*word && (*word <= '9' || !is_setting(word)))
        MW_TRY(mw_parse_weight(p->words.reader, p->words.text.line, word, &weight));
    return add_edge(p, from, to, weight);
}

static mw_status read_neighbours(pajek *p)
{
    int32_t from = 0, to = 0;
    MW_TRY(mw_take_vertex(&p->words, p->n_vertices, &from));
    while (mw_has_word(&p->words)) {
        MW_TRY(mw_take_vertex(&p->words, p->n_vertices, &to));
        MW_TRY(add_edge(p, from, to, 1.0));
    }
    return MW_OK;
}

static size_t count_matrix_cells(const pajek *p)
{
    return (p->n_first_mode ? p->n_first_mode : p->n_vertices) * (p->n_vertices - p->n_first_mode);
}

static mw_status read_cells(pajek *p)
{
    const size_t width = p->n_vertices - p->n_first_mode;
    for (; mw_has_word(&p->words); p->n_cells++) {
        double weight = 0.0;
        if (p->n_cells == count_matrix_cells(p))
            return mw_fail_at_words(&p->words, "the matrix has more cells than *Vertices allows");
        MW_TRY(mw_take_weight(&p->words, &weight));
        if (weight != 0.0)
            MW_TRY(add_edge(p, (int32_t)(p->n_cells / width),
                            (int32_t)(p->n_first_mode + p->n_cells % width), weight));
    }
    return MW_OK;
}

static mw_status declare_vertices(pajek *p)
{
    mw_words *words = &p->words;
    const char *word = "*network";
    while (mw_same_ignoring_case(word, "*network")) {
        MW_TRY(mw_next_filled_line(words));
        word = mw_take_word(words);
    }
    if (!mw_same_ignoring_case(word, "*vertices"))
        return mw_fail_at_words(words, "a Pajek network starts with *Vertices and their number");
    MW_TRY(mw_take_vertex_count(words, &p->n_vertices));
    if (mw_has_word(words))
        MW_TRY(mw_take_count(words, "the first mode's size", 0, p->n_vertices, &p->n_first_mode));
    for (size_t number = 1; number <= p->n_vertices; number++) {
        char id[MW_NUMBER_TEXT_SIZE];
        int32_t vertex = 0;
        mw_format_number((double)number, id);
        MW_TRY(mw_mention_vertex(&p->graph, words->text.line, id, &vertex));
        MW_TRY(mw_declare_vertex(&p->graph, words->text.line, vertex));
        MW_TRY(mw_poll(words->reader->run));
    }
    return MW_OK;
}

/* `*read_line` is NULL where a project file goes on to something other than this network. */
static mw_status begin_section(pajek *p, line_reader *read_line)
{
    static const struct {
        const char *name;
        line_reader read_line;
        bool is_directed;
    } sections[] = {
        {"*edges", read_edge, false},
        {"*arcs", read_edge, true},
        {"*edgeslist", read_neighbours, false},
        {"*arcslist", read_neighbours, true},
        {"*matrix", read_cells, true},
        {"*partition", NULL, false},
        {"*vector", NULL, false},
        {"*permutation", NULL, false},
        {"*cluster", NULL, false},
        {"*hierarchy", NULL, false},
        {"*network", NULL, false},
    };
    const char *name = mw_take_word(&p->words);
    size_t i = 0;
    while (i < MW_COUNT(sections) && !mw_same_ignoring_case(name, sections[i].name))
        i++;
    if (i == MW_COUNT(sections))
        return mw_fail_at_words(&p->words,
                                "\"%.100s\" is no section of edges. These are *Edges, *Arcs, "
                                "*Edgeslist, *Arcslist and *Matrix",
                                name);
    *read_line = sections[i].read_line;
    p->graph.directed |= sections[i].is_directed;
    p->n_cells = 0;
    if (*read_line)
        return MW_OK;
    return mw_reader_warn(p->words.reader, "Only the first network of %s was read, up to line %zu.",
                          p->words.reader->name, p->words.text.line);
}

static mw_status read_section(pajek *p, line_reader read_line)
{
    MW_TRY(mw_next_filled_line(&p->words));
    while (p->words.at && *p->words.at != '*') {
        MW_TRY(read_line(p));
        MW_TRY(mw_next_filled_line(&p->words));
    }
    if (read_line == read_cells && p->n_cells < count_matrix_cells(p))
        return mw_fail_at_words(
            &p->words,
            "the matrix ends after %zu of its %zu cells. Check that the file is "
            "whole",
            p->n_cells, count_matrix_cells(p));
    return MW_OK;
}

static mw_status read_pajek(mw_reader *reader, mw_data *data)
{
    pajek p = {.graph.reader = reader};
    MW_TRY(mw_open_words(reader, '%', &p.words));
    MW_TRY(declare_vertices(&p));
    for (line_reader read_line = read_vertex; read_line;) {
        MW_TRY(read_section(&p, read_line));
        if (!p.words.at)
            break;
        MW_TRY(begin_section(&p, &read_line));
    }
    mw_text_close(&p.words.text);
    return mw_finish_declared_graph(&p.graph, data);
}

static bool recognises(const mw_reader *reader)
{
    const char *head = mw_head_past_comments(reader, '%');
    const bool is_named = mw_has_extension(reader, "net") || mw_has_extension(reader, "paj");
    /* The head may be all comments, or in UTF-16. */
    const bool is_unreadable = *head == '\0' || (unsigned char)*head >= 0xFE;
    return strncasecmp(head, "*vertices", 9) == 0 || strncasecmp(head, "*network", 8) == 0 ||
           (is_named && is_unreadable);
}

const mw_file_format mw_pajek_format = {"Pajek network", recognises, read_pajek};
