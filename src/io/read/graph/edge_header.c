/* Whether an edge list's first row is a header. */
#include "core/dictionary.h"
#include "core/edges.h"
#include "io/read/graph/edge_list.h"

#include <glib.h>
#include <string.h>

/* The kinds of character in a label. A header seldom has the shape of the labels below it. */
enum { DIGITS = 1, CAPITALS = 2, SMALL_LETTERS = 4, OTHERS = 8, ONE_CHARACTER = 16, N_SHAPES = 32 };

/* Fewer labels than these tell nothing by their shapes. */
enum { TELLING_ROWS = 4 };

/* Reads the edges below the first row, until one of its labels occurs again. */
typedef struct search {
    mw_row_sink sink;
    mw_run *run;
    const mw_row *top;
    bool keeps_edges;
    mw_dictionary labels;
    mw_edge_buffer edges;
} search;

static unsigned shape_of(const char *text)
{
    unsigned shape = text[0] && !text[1] ? ONE_CHARACTER : 0;
    for (; *text; text++)
        shape |= g_ascii_isdigit(*text)   ? DIGITS
                 : g_ascii_isupper(*text) ? CAPITALS
                 : g_ascii_islower(*text) ? SMALL_LETTERS
                                          : OTHERS;
    return shape;
}

/* Such as node1, Author_A or product id. */
static bool is_usual_name(const char *text)
{
    static const char *const stems[] = {
        "account",  "actor",    "advis",    "airport",     "arriv",     "author",  "away",
        "basket",   "borrower", "buyer",    "calle",       "character", "child",   "cited",
        "citing",   "city",     "coauthor", "colleague",   "company",   "contact", "countr",
        "customer", "depart",   "domain",   "donor",       "employe",   "end",     "event",
        "export",   "film",     "first",    "follow",      "friend",    "gene",    "group",
        "head",     "home",     "id",       "import",      "item",      "left",    "lender",
        "loser",    "manager",  "member",   "mentee",      "mentor",    "movie",   "name",
        "neighbo",  "node",     "object",   "order",       "page",      "paper",   "parent",
        "partner",  "person",   "player",   "predator",    "prey",      "product", "protein",
        "right",    "second",   "seller",   "site",        "source",    "species", "start",
        "station",  "student",  "subject",  "supplier",    "tag",       "tail",    "target",
        "teacher",  "team",     "term",     "transaction", "user",      "vertex",  "winner",
        "word"};
    for (size_t i = 0; i < MW_COUNT(stems); i++)
        if (g_ascii_strncasecmp(text, stems[i], strlen(stems[i])) == 0)
            return true;
    return mw_edge_part_named(text) != MW_NO_EDGE_PART;
}

/* Such as node1 and node2, or city_a and city_b, where no label below starts in that way. */
static bool are_paired_names(const mw_sample *sample, size_t top)
{
    const char *a = mw_sample_at(sample, top, 0).text, *b = mw_sample_at(sample, top, 1).text;
    const size_t stem = strlen(a) - 1;
    if (stem == 0 || strlen(b) != stem + 1 || strncmp(a, b, stem) != 0 ||
        !strchr("01aA", a[stem]) || b[stem] != a[stem] + 1 || g_ascii_isdigit(a[stem - 1]))
        return false;
    for (size_t row = top + 1; row < sample->n_rows; row++)
        for (size_t column = 0; column < 2; column++)
            if (strncmp(mw_sample_at(sample, row, column).text, a, stem) == 0)
                return false;
    return true;
}

/* The 0, 1 and 2 that pandas writes for unnamed columns. Above numbers they make an edge. */
static bool numbers_columns_of_words(const mw_sample *sample, size_t top)
{
    bool does = top + 1 < sample->n_rows;
    for (size_t column = 0; column < sample->rows[top].extent; column++) {
        const char *text = mw_sample_at(sample, top, column).text;
        does &= (size_t)text[0] == '0' + column && !text[1];
    }
    for (size_t row = top + 1; row < sample->n_rows; row++)
        for (size_t column = 0; column < 2; column++)
            does &= mw_sample_at(sample, row, column).content != MW_CONTENT_NUMBER;
    return does;
}

static mw_status look_for_labels(mw_row_sink *sink, const mw_row *row)
{
    search *s = (search *)sink;
    if (row->line <= s->top->line)
        return MW_OK;
    int32_t ends[2];
    size_t n_ends = 0;
    for (size_t i = 0; i < MW_MIN(row->count, (size_t)2); i++) {
        const mw_cell *cell = &row->cells[i];
        if (cell->kind == MW_STORED_NUMBER)
            continue;
        for (size_t j = 0; j < 2; j++)
            sink->is_satisfied |= cell->length == s->top->cells[j].length &&
                                  memcmp(cell->text, s->top->cells[j].text, cell->length) == 0;
        if (s->keeps_edges)
            MW_TRY(
                mw_dictionary_add(s->run, &s->labels, cell->text, cell->length, &ends[n_ends++]));
    }
    return n_ends == 2 ? mw_append_edge(s->run, &s->edges, ends[0], ends[1], 1.0) : MW_OK;
}

/* Whether some edge joins two vertices that have no other. */
static mw_status has_lone_pair(const search *s, bool *has)
{
    const int32_t *from = s->edges.from, *to = s->edges.to;
    size_t *degrees;
    MW_NEW(s->run, degrees, s->labels.count);
    for (size_t edge = 0; edge < s->edges.count; edge++) {
        degrees[from[edge]]++;
        degrees[to[edge]]++;
    }
    *has = false;
    for (size_t edge = 0; edge < s->edges.count; edge++)
        *has |= degrees[from[edge]] == 1 && degrees[to[edge]] == 1;
    return MW_OK;
}

/* Whether an option names the column, as --baskets does. */
static bool is_named_by_option(const mw_reader *reader, const char *name)
{
    if (!reader->action)
        return false;
    mw_option rows[MW_MAX_OPTIONS];
    mw_action_options(reader->action, rows);
    for (const mw_option *row = rows; row->name; row++) {
        const char *list = row->columns ? mw_option_text(row, reader->common) : NULL;
        const char *at = list ? strcasestr(list, name) : NULL;
        if (at && (at == list || at[-1] == ',') && strchr(",", at[strlen(name)]))
            return true;
    }
    return false;
}

typedef enum verdict { IS_EDGE, SEEMS_EDGE, IS_HEADER, SEEMS_HEADER, IS_EITHER } verdict;

static verdict judge_alone(const mw_reader *reader, const mw_sample *sample, size_t top)
{
    const mw_sample_cell a = mw_sample_at(sample, top, 0), b = mw_sample_at(sample, top, 1);
    const mw_sample_cell weight = mw_sample_at(sample, top, 2);
    if (a.content == MW_CONTENT_NOTHING || numbers_columns_of_words(sample, top) ||
        mw_edge_part_named(weight.text) != MW_NO_EDGE_PART ||
        (mw_edge_part_named(a.text) == MW_EDGE_SOURCE &&
         mw_edge_part_named(b.text) == MW_EDGE_TARGET))
        return IS_HEADER;
    if (a.content == MW_CONTENT_NUMBER || b.content == MW_CONTENT_NUMBER ||
        weight.content == MW_CONTENT_NUMBER || weight.content == MW_CONTENT_GAP)
        return IS_EDGE;
    return is_named_by_option(reader, a.text) ? IS_HEADER : IS_EITHER;
}

static bool both_hold(const char *a, const char *b, char mark)
{
    return strchr(a, mark) && strchr(b, mark);
}

/* For two words that occur nowhere else: a header, or a pair that is joined to nothing. */
static verdict judge_by_looks(const mw_sample *sample, size_t top, bool has_lone_pairs)
{
    const char *a = mw_sample_at(sample, top, 0).text, *b = mw_sample_at(sample, top, 1).text;
    if (mw_sample_at(sample, top, 2).content == MW_CONTENT_WORD &&
        mw_sample_at(sample, sample->n_rows - 1, 2).content == MW_CONTENT_NUMBER)
        return IS_HEADER;
    bool is_seen[N_SHAPES] = {false};
    bool are_numbers = top + 1 < sample->n_rows;
    for (size_t row = top + 1; row < sample->n_rows; row++) {
        for (size_t column = 0; column < 2; column++) {
            is_seen[shape_of(mw_sample_at(sample, row, column).text)] = true;
            are_numbers &= mw_sample_at(sample, row, column).content == MW_CONTENT_NUMBER;
        }
    }
    const int n_seen = is_seen[shape_of(a)] + is_seen[shape_of(b)];
    const bool are_usual = is_usual_name(a) && is_usual_name(b);
    if (top + 1 < sample->n_rows && are_paired_names(sample, top))
        return are_usual || are_numbers || n_seen == 0 ? IS_HEADER : SEEMS_HEADER;
    if (n_seen == 2 && (shape_of(a) & shape_of(b) & (DIGITS | ONE_CHARACTER)))
        return IS_EDGE;
    if (both_hold(a, b, '@') || both_hold(a, b, '/'))
        return IS_EDGE;
    if (are_numbers || are_usual)
        return IS_HEADER;
    if (top + 1 == sample->n_rows)
        return IS_EDGE;
    if (n_seen == 0 && sample->n_rows - top > TELLING_ROWS)
        return SEEMS_HEADER;
    if (n_seen < 2 || is_usual_name(a) || is_usual_name(b))
        return IS_EITHER;
    return has_lone_pairs || both_hold(a, b, ' ') ? SEEMS_EDGE : IS_EITHER;
}

static mw_status judge_by_rest(const mw_rows *rows, const mw_sample *sample, size_t top,
                               verdict *found)
{
    search s = {{.take = look_for_labels}, rows->reader->run, .top = &sample->rows[top].row};
    bool has_lone_pairs = false;
    s.keeps_edges = judge_by_looks(sample, top, false) == IS_EITHER;
    MW_TRY(rows->scan(rows, &s.sink));
    MW_TRY(has_lone_pair(&s, &has_lone_pairs));
    mw_release(s.run, s.edges.from);
    mw_release(s.run, s.edges.to);
    *found = s.sink.is_satisfied ? IS_EDGE : judge_by_looks(sample, top, has_lone_pairs);
    return MW_OK;
}

typedef struct counter {
    mw_row_sink sink;
    size_t top_line, count;
} counter;

static mw_status count_row(mw_row_sink *sink, const mw_row *row)
{
    counter *c = (counter *)sink;
    c->count += row->line > c->top_line;
    return MW_OK;
}

/* Whether the first row gives the numbers of vertices and of edges, as many programs want. */
static mw_status announces_size(const mw_rows *rows, const mw_sample *sample, size_t top,
                                bool *does)
{
    const mw_sample_cell n = mw_sample_at(sample, top, 0), m = mw_sample_at(sample, top, 1);
    *does = sample->rows[top].extent == 2 && n.content == MW_CONTENT_NUMBER &&
            m.content == MW_CONTENT_NUMBER && n.number < m.number;
    for (size_t row = top + 1; row < sample->n_rows; row++)
        for (size_t column = 0; column < 2; column++) {
            const mw_sample_cell end = mw_sample_at(sample, row, column);
            *does &= end.content == MW_CONTENT_NUMBER && end.number <= n.number;
        }
    if (!*does)
        return MW_OK;
    counter below = {{.take = count_row}, sample->rows[top].row.line, 0};
    MW_TRY(rows->scan(rows, &below.sink));
    *does = (double)below.count == m.number;
    return MW_OK;
}

static mw_status pass_over_size(mw_reader *reader, const mw_sample *sample, size_t top)
{
    const size_t line = sample->rows[top].row.line;
    if (sample->rows[sample->n_rows - 1].extent > 2)
        return mw_fail_at_line(reader, line,
                               "this seems to give the numbers of vertices and edges. Start it "
                               "with # or, if it is an edge, add --header none");
    return mw_reader_warn(reader,
                          "Line %zu of %s gives the numbers of vertices and edges, and was passed "
                          "over. If it is an edge, add --header none.",
                          line, reader->name);
}

mw_status mw_is_edge_header(const mw_rows *rows, const mw_sample *sample, size_t top,
                            bool *is_header)
{
    MW_TRY(announces_size(rows, sample, top, is_header));
    if (*is_header)
        return pass_over_size(rows->reader, sample, top);
    verdict found = judge_alone(rows->reader, sample, top);
    if (found == IS_EITHER)
        MW_TRY(judge_by_rest(rows, sample, top, &found));
    const size_t line = sample->rows[top].row.line;
    *is_header = found != IS_EDGE && found != SEEMS_EDGE;
    if (found == SEEMS_EDGE)
        return mw_reader_warn(rows->reader,
                              "Line %zu of %s was taken for an edge, since its words are like the "
                              "labels below. If it holds column names, add --header %zu.",
                              line, rows->reader->name, line);
    if (found == SEEMS_HEADER)
        return mw_reader_warn(rows->reader,
                              "Line %zu of %s was taken for column names, since its words are "
                              "unlike all labels below. If it is an edge, add --header none.",
                              line, rows->reader->name);
    if (found != IS_EITHER)
        return MW_OK;
    return mw_fail_at_line(rows->reader, line,
                           "\"%.100s\" and \"%.100s\" could be column names, or two vertices that "
                           "have no other edge. Say which, with --header %zu or --header none",
                           mw_sample_at(sample, top, 0).text, mw_sample_at(sample, top, 1).text,
                           line);
}
