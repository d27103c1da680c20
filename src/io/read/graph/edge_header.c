/* Whether an edge list's first row is a header. */
#include "core/edges.h"
#include "io/read/graph/edge_list.h"

#include <glib.h>
#include <string.h>

/* The kinds of character in a label. A header seldom has the shape of the labels below it. */
enum { DIGITS = 1, CAPITALS = 2, SMALL_LETTERS = 4, OTHERS = 8, ONE_CHARACTER = 16, N_SHAPES = 32 };

/* Fewer labels than these tell nothing by their shapes. */
enum { TELLING_ROWS = 4 };

typedef struct search {
    mw_row_sink sink;
    const mw_sample_row *top;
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
        "actor",  "author",  "basket",      "character", "child",  "customer", "end",   "event",
        "follow", "friend",  "gene",        "group",     "head",   "id",       "item",  "left",
        "member", "movie",   "name",        "neighbo",   "node",   "order",    "paper", "parent",
        "person", "product", "protein",     "right",     "source", "start",    "tag",   "tail",
        "target", "term",    "transaction", "user",      "vertex", "word"};
    for (size_t i = 0; i < MW_COUNT(stems); i++)
        if (g_ascii_strncasecmp(text, stems[i], strlen(stems[i])) == 0)
            return true;
    return mw_edge_part_named(text) != MW_NO_EDGE_PART;
}

static mw_status look_for_labels(mw_row_sink *sink, const mw_row *row)
{
    const mw_row *top = &((const search *)sink)->top->row;
    for (size_t i = 0; row->line > top->line && i < MW_MIN(row->count, (size_t)2); i++) {
        const mw_cell *cell = &row->cells[i];
        for (size_t j = 0; j < 2 && cell->kind != MW_STORED_NUMBER; j++)
            sink->is_satisfied |= cell->length == top->cells[j].length &&
                                  memcmp(cell->text, top->cells[j].text, cell->length) == 0;
    }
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

typedef enum verdict { IS_EDGE, IS_HEADER, SEEMS_HEADER, IS_EITHER } verdict;

static verdict judge_alone(const mw_reader *reader, const mw_sample *sample, size_t top)
{
    const mw_sample_cell a = mw_sample_at(sample, top, 0), b = mw_sample_at(sample, top, 1);
    const mw_sample_cell weight = mw_sample_at(sample, top, 2);
    if (a.content == MW_HOLDS_NOTHING || mw_edge_part_named(weight.text) != MW_NO_EDGE_PART ||
        (mw_edge_part_named(a.text) == MW_EDGE_SOURCE &&
         mw_edge_part_named(b.text) == MW_EDGE_TARGET))
        return IS_HEADER;
    if (a.content == MW_HOLDS_NUMBER || b.content == MW_HOLDS_NUMBER ||
        weight.content == MW_HOLDS_NUMBER || weight.content == MW_HOLDS_GAP)
        return IS_EDGE;
    return is_named_by_option(reader, a.text) ? IS_HEADER : IS_EITHER;
}

/* For two words that occur nowhere else: a header, or a pair that is joined to nothing. */
static verdict judge_by_looks(const mw_sample *sample, size_t top)
{
    const char *a = mw_sample_at(sample, top, 0).text, *b = mw_sample_at(sample, top, 1).text;
    if (mw_sample_at(sample, top, 2).content == MW_HOLDS_WORD &&
        mw_sample_at(sample, sample->n_rows - 1, 2).content == MW_HOLDS_NUMBER)
        return IS_HEADER;
    bool is_seen[N_SHAPES] = {false};
    bool are_numbers = top + 1 < sample->n_rows;
    for (size_t row = top + 1; row < sample->n_rows; row++) {
        for (size_t column = 0; column < 2; column++) {
            is_seen[shape_of(mw_sample_at(sample, row, column).text)] = true;
            are_numbers &= mw_sample_at(sample, row, column).content == MW_HOLDS_NUMBER;
        }
    }
    const int n_seen = is_seen[shape_of(a)] + is_seen[shape_of(b)];
    if (n_seen == 2 && (shape_of(a) & shape_of(b) & (DIGITS | ONE_CHARACTER)))
        return IS_EDGE;
    if (are_numbers || (is_usual_name(a) && is_usual_name(b)))
        return IS_HEADER;
    if (top + 1 == sample->n_rows)
        return IS_EDGE;
    return n_seen == 0 && sample->n_rows - top > TELLING_ROWS ? SEEMS_HEADER : IS_EITHER;
}

mw_status mw_is_edge_header(const mw_rows *rows, const mw_sample *sample, size_t top,
                            bool *is_header)
{
    verdict found = judge_alone(rows->reader, sample, top);
    if (found == IS_EITHER) {
        search s = {{.take = look_for_labels}, &sample->rows[top]};
        MW_TRY(rows->scan(rows, &s.sink));
        found = s.sink.is_satisfied ? IS_EDGE : judge_by_looks(sample, top);
    }
    const size_t line = sample->rows[top].row.line;
    *is_header = found != IS_EDGE;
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
