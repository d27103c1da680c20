#include "io/read/graph/edge_list.h"

#include "core/dictionary.h"
#include "core/edges.h"
#include "io/read/spelling.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST = 3,
    MOST_TITLE_ROWS = 20,
    MOST_DIGITS = 9,
    NUMBERS_TO_A_SLIP = 20,
    MOST_TYPED_LABELS = 50000,
    /* more come from a program, which makes no slips */
};

/* What the first rows say of a list. */
typedef struct plan {
    bool is_list; /* and no wider table */
    bool is_plain;
    size_t header_line; /* or 0 */
    size_t first_line;  /* of the header or the edges */
    size_t n_columns;
    const char *names[WIDEST];
} plan;

/* Gathers a plain list, and is satisfied as soon as the list proves not to be one. */
typedef struct gatherer {
    mw_row_sink sink;
    const mw_rows *rows;
    const plan *plan;
    mw_dictionary labels;
    mw_edge_buffer edges;
    int32_t *code_of_number; /* from 1: a shortcut past `labels` for small whole numbers */
    size_t n_numbers;
} gatherer;

static bool shows_hashtags(const mw_sample *sample)
{
    size_t n_leading = 0;
    for (size_t r = 0; r < sample->n_rows; r++) {
        const mw_sample_row *row = &sample->rows[r];
        if (row->extent > 1 && mw_starts_like_comment(&row->row.cells[1]))
            return true;
        n_leading += mw_starts_like_comment(row->row.cells);
    }
    return 2 * n_leading > sample->n_rows &&
           mw_starts_like_comment(sample->rows[sample->n_rows - 1].row.cells);
}

static size_t width_from(const mw_sample *sample, size_t from)
{
    size_t width = 0;
    for (size_t r = from; r < sample->n_rows; r++)
        width = MW_MAX(width, sample->rows[r].extent);
    return width;
}

/* Passes titles: rows of one cell or too many, and all above a row that names both ends. */
static size_t find_top(const mw_sample *sample)
{
    const size_t last = MW_MIN(sample->n_rows - 1, (size_t)MOST_TITLE_ROWS);
    for (size_t r = 0; r < last; r++)
        if (mw_edge_part_named(mw_sample_at(sample, r, 0).text) == MW_EDGE_SOURCE &&
            mw_edge_part_named(mw_sample_at(sample, r, 1).text) == MW_EDGE_TARGET)
            return r;
    size_t top = 0;
    while (top < last && mw_sample_at(sample, top, 0).content == MW_CONTENT_WORD &&
           (sample->rows[top].extent < 2 || sample->rows[top].extent > WIDEST))
        top++;
    return top;
}

/* A label such as 1.0 is the same as 1, which takes the general reader to see. */
static bool has_plain_labels(const mw_sample *sample, size_t from)
{
    for (size_t r = from; r < sample->n_rows; r++) {
        for (size_t c = 0; c < 2; c++) {
            const mw_sample_cell cell = mw_sample_at(sample, r, c);
            if (cell.content == MW_CONTENT_NUMBER && strpbrk(cell.text, ".,"))
                return false;
        }
    }
    return true;
}

static mw_status find_header(const mw_rows *rows, const mw_sample *sample, size_t *top,
                             bool *has_header)
{
    const char *given = rows->reader->file->header;
    *has_header = false;
    if (!given)
        return mw_is_edge_header(rows, sample, *top, has_header);
    for (size_t r = 0; r < sample->n_rows && !*has_header; r++) {
        *has_header = sample->rows[r].row.line == strtoul(given, NULL, 10) && !strchr(given, ':');
        *top = *has_header ? r : *top;
    }
    return MW_OK;
}

static mw_status make_plan(const mw_rows *rows, const mw_sample *sample, plan *p)
{
    const mw_reader *reader = rows->reader;
    size_t top = find_top(sample);
    bool has_header = false;
    p->n_columns = width_from(sample, top);
    if (p->n_columns > WIDEST || sample->rows[top].extent < 2 || sample->left > 0)
        return MW_OK;
    MW_TRY(find_header(rows, sample, &top, &has_header));
    const char *given = reader->file->header;
    if (given && !has_header && !mw_same_ignoring_case(given, "none"))
        return MW_OK;
    p->is_list = true;
    p->first_line = sample->rows[top].row.line;
    p->header_line = has_header ? p->first_line : 0;
    p->is_plain = !reader->file->decimal && !reader->file->na && !reader->common->where &&
                  has_plain_labels(sample, top);
    for (size_t c = 0; c < WIDEST; c++) {
        const char *name = has_header ? mw_sample_at(sample, top, c).text : "";
        MW_TRY(*name ? mw_format(reader->run, &p->names[c], "%s", name)
                     : mw_format(reader->run, &p->names[c], "V%zu", c + 1));
        p->is_plain &= !has_header || *name || c >= p->n_columns;
    }
    return MW_OK;
}

static mw_status survey(mw_edge_rows *rows, mw_sample *sample, plan *p)
{
    MW_TRY(mw_take_sample(&rows->rows, sample));
    rows->has_hashtags = shows_hashtags(sample);
    mw_arena_rewind(&sample->memory, 0);
    *sample = (mw_sample){0};
    MW_TRY(mw_take_sample(&rows->rows, sample));
    return make_plan(&rows->rows, sample, p);
}

static bool is_plain_weight(const mw_rows *rows, const mw_cell *cell, double *weight)
{
    const unsigned spelling = mw_scan_number(cell->text, cell->length, '.', weight);
    return spelling && *weight >= 0.0 && isfinite(*weight) &&
           !(rows->separator == ';' && (spelling & MW_MAY_SHOW_THOUSANDS));
}

/* The cell's value if it is a few digits without a leading zero, or else SIZE_MAX. */
static size_t as_small_number(const mw_cell *cell)
{
    if (cell->length > MOST_DIGITS || (cell->length > 1 && cell->text[0] == '0'))
        return SIZE_MAX;
    size_t number = 0;
    for (uint32_t i = 0; i < cell->length; i++) {
        const size_t digit = (unsigned char)(cell->text[i] - '0');
        if (digit > 9)
            return SIZE_MAX;
        number = 10 * number + digit;
    }
    return number;
}

static mw_status code_label(gatherer *g, const mw_cell *cell, int32_t *code)
{
    mw_run *run = g->rows->reader->run;
    const size_t number = as_small_number(cell);
    if (number >= g->n_numbers && number < g->edges.count) {
        MW_RESIZE(run, g->code_of_number, 2 * number + 1);
        while (g->n_numbers <= 2 * number)
            g->code_of_number[g->n_numbers++] = 0;
    }
    int32_t *known = number < g->n_numbers ? &g->code_of_number[number] : &(int32_t){0};
    *code = *known - 1;
    if (*known == 0)
        MW_TRY(mw_dictionary_add(run, &g->labels, cell->text, cell->length, code));
    *known = *code + 1;
    return MW_OK;
}

static mw_status take(mw_row_sink *sink, const mw_row *row)
{
    gatherer *g = (gatherer *)sink;
    if (row->line < g->plan->first_line || row->line == g->plan->header_line)
        return MW_OK;
    const size_t extent = mw_row_extent(row);
    const bool has_weight =
        extent == WIDEST || (row->count >= WIDEST && g->plan->n_columns == WIDEST);
    double weight = 1.0;
    sink->is_satisfied = extent < 2 || extent > WIDEST || row->cells[0].length == 0 ||
                         row->cells[1].length == 0 ||
                         (has_weight && !is_plain_weight(g->rows, &row->cells[2], &weight));
    if (sink->is_satisfied)
        return MW_OK;
    int32_t from = 0, to = 0;
    MW_TRY(code_label(g, &row->cells[0], &from));
    MW_TRY(code_label(g, &row->cells[1], &to));
    return mw_append_edge(g->rows->reader->run, &g->edges, from, to, weight);
}

/* Fails to be plain where a label would be tidied, or may stand for a missing one. */
static mw_status gather(gatherer *g, bool *is_plain)
{
    MW_TRY(g->rows->scan(g->rows, &g->sink));
    mw_release(g->rows->reader->run, g->code_of_number);
    *is_plain = !g->sink.is_satisfied;
    for (size_t i = 0; *is_plain && i < g->labels.count; i++) {
        const char *text = g->labels.text[i], *tidy = NULL;
        MW_TRY(mw_tidy_label(g->rows->reader->run, text, &tidy));
        const bool is_wide_number =
            (unsigned char)*text > 0x7F && mw_read_loosely(text, strlen(text)).fits;
        *is_plain = tidy == text && !is_wide_number && !mw_means_missing(text, strlen(text));
    }
    return MW_OK;
}

/* A word among numbers, or a label in two letter cases, is more often a slip than a vertex. */
static mw_status warn_of_slips(mw_reader *reader, mw_labels labels)
{
    const char *word = NULL;
    size_t n_words = 0;
    for (size_t i = 0; i < labels.count; i++) {
        if (labels.text[i][strspn(labels.text[i], "0123456789")] && n_words++ == 0)
            word = labels.text[i];
    }
    if (n_words > 0 && n_words * NUMBERS_TO_A_SLIP < labels.count)
        return mw_reader_warn(reader,
                              "Nearly all vertices of %s are numbers, but one is \"%.100s\". Check "
                              "that it is no slip.",
                              reader->name, word);
    if (n_words == 0 || labels.count > MOST_TYPED_LABELS)
        return MW_OK;
    mw_dictionary folded = {0};
    for (size_t i = 0; i < labels.count; i++) {
        int32_t code = 0;
        char *text = g_utf8_casefold(labels.text[i], -1);
        const mw_status status = mw_dictionary_add(reader->run, &folded, text, strlen(text), &code);
        g_free(text);
        MW_TRY(status);
        if ((size_t)code < i)
            return mw_reader_warn(reader,
                                  "\"%.100s\" and \"%.100s\" in %s differ only in letter case, and "
                                  "are two vertices. If they are one, spell them alike.",
                                  labels.text[code], labels.text[i], reader->name);
    }
    return MW_OK;
}

static mw_status make_table(const gatherer *g, mw_data *data)
{
    mw_run *run = g->rows->reader->run;
    const mw_labels levels = mw_dictionary_labels(&g->labels);
    const char *const *names = g->plan->names;
    mw_column *columns;
    double *weights = g->edges.weights;
    if (!weights && g->plan->n_columns == WIDEST) {
        MW_NEW_UNSET(run, weights, g->edges.count);
        for (size_t edge = 0; edge < g->edges.count; edge++)
            weights[edge] = 1.0;
    }
    MW_NEW(run, columns, WIDEST);
    columns[0] = (mw_column){.name = names[0], .codes = g->edges.from, .levels = levels};
    columns[1] = (mw_column){.name = names[1], .codes = g->edges.to, .levels = levels};
    columns[2] = (mw_column){.name = names[2], .numbers = weights, .stride = 1};
    data->kind = MW_TABLE;
    data->table = (mw_table){g->edges.count, weights ? WIDEST : 2, .columns = columns};
    mw_release(run, g->labels.slots);
    return warn_of_slips(g->rows->reader, levels);
}

/* By the general reader, which is told where the header is. */
static mw_status read_as_table(const mw_rows *rows, const plan *p, mw_data *data)
{
    mw_reader *reader = rows->reader;
    const mw_read_options *given = reader->file;
    mw_read_options settled = *given;
    settled.header = "none";
    if (p->header_line > 0)
        MW_TRY(mw_format(reader->run, &settled.header, "%zu", p->header_line));
    reader->file = &settled;
    const mw_status status = mw_rows_to_table(rows, data);
    reader->file = given;
    return status;
}

static mw_status read_list(mw_edge_rows *rows, const plan *p, mw_data *data)
{
    mw_run *run = rows->rows.reader->run;
    gatherer g = {.sink.take = take, .rows = &rows->rows, .plan = p};
    bool is_plain = p->is_plain && rows->rows.separator;
    if (is_plain)
        MW_TRY(gather(&g, &is_plain));
    if (is_plain && g.edges.count == 0)
        return mw_fail_at_line(rows->rows.reader, p->header_line,
                               "there are column names, but no edges below them");
    if (is_plain)
        return make_table(&g, data);
    mw_release(run, g.edges.from);
    mw_release(run, g.edges.to);
    mw_release(run, g.edges.weights);
    return read_as_table(&rows->rows, p, data);
}

mw_status mw_rows_to_table_or_edges(const mw_rows *rows, mw_data *data)
{
    if (!(rows->reader->forms & MW_TAKES_GRAPH))
        return mw_rows_to_table(rows, data);
    mw_edge_rows edge_rows = mw_edge_rows_of(rows, true);
    mw_sample sample = {0};
    plan p = {0};
    const mw_status status = survey(&edge_rows, &sample, &p);
    mw_arena_rewind(&sample.memory, 0);
    MW_TRY(status);
    if (!p.is_list)
        return mw_rows_to_table(rows, data);
    MW_TRY(read_list(&edge_rows, &p, data));
    if (edge_rows.doubtful_line == 0)
        return MW_OK;
    return mw_reader_warn(rows->reader,
                          "Line %zu of %s looks like an edge, but starts with # or %%, and such "
                          "lines were taken for comments. Put a label that starts so in quotes.",
                          edge_rows.doubtful_line, rows->reader->name);
}
