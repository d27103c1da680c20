/* Matrix Market: the cells of a matrix, by their coordinates or column by column. */
#include "core/edges.h"
#include "io/read/graph/words.h"

#include <string.h>

static const char BANNER[] = "%%MatrixMarket";

typedef struct market {
    mw_words words;
    bool has_coordinates, has_values;
    bool is_symmetric; /* so that only one triangle is listed */
    size_t n_rows, n_columns, n_cells;
    mw_edge_buffer cells;
} market;

/* `*which` is its place among the known. */
static mw_status take_keyword(mw_words *words, mw_labels known, size_t *which)
{
    const char *word = mw_take_word(words);
    for (*which = 0; *which < known.count; ++*which)
        if (mw_same_ignoring_case(word, known.text[*which]))
            return MW_OK;
    char hint[MW_HINT_SIZE];
    return mw_fail_at_words(words, "\"%.100s\" in the banner is not read by manyway. %s", word,
                            mw_suggest(word, known, hint));
}

static mw_status read_banner(market *m)
{
    size_t any = 0, layout = 0, field = 0, symmetry = 0;
    MW_TRY(mw_next_filled_line(&m->words));
    if (!strcasestr(mw_take_word(&m->words), "MatrixMarket"))
        return mw_fail_at_words(
            &m->words, "a Matrix Market file starts with %s. Check that it is the right file",
            BANNER);
    MW_TRY(take_keyword(&m->words, MW_LABELS_OF("matrix"), &any));
    MW_TRY(take_keyword(&m->words, MW_LABELS_OF("coordinate", "array"), &layout));
    MW_TRY(take_keyword(&m->words, MW_LABELS_OF("pattern", "real", "integer", "double"), &field));
    MW_TRY(take_keyword(&m->words, MW_LABELS_OF("general", "symmetric"), &symmetry));
    m->has_coordinates = layout == 0;
    m->has_values = field > 0 || !m->has_coordinates;
    m->is_symmetric = symmetry == 1;
    m->words.comment = '%';
    return MW_OK;
}

static mw_status read_size(market *m)
{
    MW_TRY(mw_next_filled_line(&m->words));
    MW_TRY(mw_take_vertex_count(&m->words, &m->n_rows));
    MW_TRY(mw_take_vertex_count(&m->words, &m->n_columns));
    if (m->is_symmetric && m->n_rows != m->n_columns)
        return mw_fail_at_words(&m->words, "a symmetric matrix must be square. Correct the banner");
    m->n_cells = m->is_symmetric ? m->n_rows * (m->n_rows + 1) / 2 : m->n_rows * m->n_columns;
    if (m->has_coordinates)
        MW_TRY(mw_take_count(&m->words, "the number of entries", 0, MW_MAX_EDGES, &m->n_cells));
    return MW_OK;
}

static mw_status read_cells(market *m)
{
    mw_words *words = &m->words;
    int32_t row = -1, column = 0;
    for (size_t i = 0; i < m->n_cells; i++) {
        double value = 1.0;
        MW_TRY(mw_next_filled_line(words));
        if (!words->at)
            return mw_fail_in_file(words->reader,
                                   "it announces %zu entries, but ends after %zu. Check that the "
                                   "file is whole",
                                   m->n_cells, i);
        if (m->has_coordinates) {
            MW_TRY(mw_take_vertex(words, m->n_rows, &row));
            MW_TRY(mw_take_vertex(words, m->n_columns, &column));
        } else if ((size_t)++row == m->n_rows) {
            column++;
            row = m->is_symmetric ? column : 0;
        }
        if (m->has_values)
            MW_TRY(mw_take_weight(words, &value));
        if (value != 0.0)
            MW_TRY(mw_append_edge(words->reader->run, &m->cells, row, column, value));
    }
    MW_TRY(mw_next_filled_line(words));
    if (words->at)
        return mw_fail_at_words(words,
                                "the file announces %zu entries, and this is one more. "
                                "Correct that number",
                                m->n_cells);
    return MW_OK;
}

static mw_status mirror_cells(mw_run *run, mw_edge_buffer *cells)
{
    for (size_t i = 0, count = cells->count; i < count; i++)
        if (cells->from[i] != cells->to[i])
            MW_TRY(mw_append_edge(run, cells, cells->to[i], cells->from[i],
                                  mw_buffered_weight(cells, i)));
    return MW_OK;
}

/* A cell that is listed twice gets the sum. */
static mw_status add_up_repeats(mw_run *run, int64_t *row_start, int32_t *column, double *values,
                                const market *m)
{
    int64_t *place; /* from 1: where each column last stood */
    MW_NEW(run, place, m->n_columns);
    int64_t count = 0, at = 0;
    for (size_t row = 0; row < m->n_rows; row++) {
        for (; at < row_start[row + 1]; at++) {
            if (place[column[at]] > row_start[row]) {
                values[place[column[at]] - 1] += values[at];
                continue;
            }
            column[count] = column[at];
            values[count] = values[at];
            place[column[at]] = ++count;
        }
        row_start[row + 1] = count;
    }
    mw_release(run, place);
    return MW_OK;
}

static mw_status compress_rows(mw_run *run, const market *m, mw_sparse *sparse)
{
    const mw_edge_buffer *cells = &m->cells;
    int64_t *row_start;
    int32_t *column;
    double *values;
    MW_NEW(run, row_start, m->n_rows + 2);
    MW_NEW_UNSET(run, column, cells->count);
    MW_NEW_UNSET(run, values, cells->count);
    for (size_t i = 0; i < cells->count; i++)
        row_start[cells->from[i] + 2]++;
    for (size_t row = 0; row < m->n_rows; row++)
        row_start[row + 2] += row_start[row + 1];
    for (size_t i = 0; i < cells->count; i++) {
        const int64_t at = row_start[cells->from[i] + 1]++;
        column[at] = cells->to[i];
        values[at] = mw_buffered_weight(cells, i);
    }
    mw_release(run, cells->from);
    mw_release(run, cells->to);
    mw_release(run, cells->weights);
    *sparse = (mw_sparse){m->n_rows, m->n_columns, row_start, column, .values = values};
    return add_up_repeats(run, row_start, column, values, m);
}

static mw_status read_market(mw_reader *reader, mw_data *data)
{
    market m = {0};
    MW_TRY(mw_open_words(reader, '\0', &m.words));
    MW_TRY(read_banner(&m));
    MW_TRY(read_size(&m));
    MW_TRY(read_cells(&m));
    mw_text_close(&m.words.text);
    if (m.is_symmetric && (reader->forms & MW_TAKES_GRAPH)) {
        data->kind = MW_GRAPH;
        data->graph = (mw_graph){.n_vertices = m.n_rows};
        mw_adopt_edges(&m.cells, &data->graph);
        return MW_OK;
    }
    if (m.is_symmetric)
        MW_TRY(mirror_cells(reader->run, &m.cells));
    data->kind = MW_SPARSE;
    return compress_rows(reader->run, &m, &data->sparse);
}

static bool recognises(const mw_reader *reader)
{
    const char *head = mw_head_past_comments(reader, '\0');
    return mw_has_extension(reader, "mtx") || strncasecmp(head, BANNER, sizeof BANNER - 1) == 0;
}

const mw_file_format mw_matrix_market_format = {"Matrix Market", recognises, read_market};
