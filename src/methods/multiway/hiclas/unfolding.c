#include "methods/multiway/hiclas/unfolding.h"

#include "core/parallel.h"

#include <math.h>

/* The cost is in stretches read. */
enum { CELLS_PER_BLOCK = 1 << 16, SQUARE = 64, TRANSPOSING_COST = 256 };

typedef struct gathering {
    const hc_cells *cells;
    const size_t *row_offset, *cell_offset;
    bool complement;
    hc_unfolding *data;
} gathering;

/* Where each element of a mode, which may merge several of the data's, starts among the cells. */
static mw_status find_offsets(mw_run *run, const hc_cells *cells, const hc_shape *shape, int mode,
                              const int32_t *picks, size_t **offsets)
{
    MW_NEW(run, *offsets, shape->extent[mode]);
    for (size_t i = 0; i < shape->extent[mode]; i++) {
        size_t rest = picks ? (size_t)picks[i] : i;
        for (int n = cells->n_modes - 1; n >= 0; n--) {
            if (shape->data_modes[mode] >> n & 1U) {
                (*offsets)[i] += rest % cells->extent[n] * cells->stride[n];
                rest /= cells->extent[n];
            }
        }
    }
    return MW_OK;
}

static void lay_out(const hc_shape *shape, int mode, bool as_bits, hc_unfolding *data)
{
    *data = (hc_unfolding){.n_rows = shape->extent[mode], .n_cells = 1};
    for (int n = 0; n < shape->n_modes; n++) {
        if (n == mode)
            continue;
        int at = data->n_others++;
        for (; at > 0 && shape->extent[data->other[at - 1]] < shape->extent[n]; at--)
            data->other[at] = data->other[at - 1];
        data->other[at] = n;
    }
    for (int k = 0; k < data->n_others; k++) {
        data->stride[data->other[k]] = data->n_cells;
        data->n_cells *= shape->extent[data->other[k]];
    }
    data->width = as_bits ? mw_words_for_bits(data->n_cells) : data->n_cells;
}

/* Cells that lie side by side in a word of codes. */
typedef struct stretch {
    size_t offset, position;
    uint64_t mask;
} stretch;

/* The rows, or the cells, of a square of an unfolding. */
typedef struct edge {
    const size_t *offsets;
    size_t count, n_stretches;
    stretch stretches[SQUARE];
} edge;

static void find_edge(const size_t *offsets, size_t n_left, edge *found)
{
    found->offsets = offsets;
    found->count = MW_MIN(n_left, SQUARE);
    found->n_stretches = 0;
    for (size_t first = 0, end = 1; first < found->count; first = end++) {
        while (end < found->count && offsets[end] == offsets[end - 1] + 1 &&
               offsets[end] % HC_CODES_PER_WORD != 0)
            end++;
        found->stretches[found->n_stretches++] =
            (stretch){offsets[first], first, mw_low_bits((int)(end - first))};
    }
}

/* A word for each element of `lines`, with a bit for each of `along`. */
static void read_square(const uint64_t *codes, const edge *lines, const edge *along, uint64_t *ones,
                        uint64_t *zeros)
{
    for (size_t k = 0; k < along->n_stretches; k++) {
        const stretch part = along->stretches[k];
        for (size_t i = 0; i < lines->count; i++) {
            const size_t at = lines->offsets[i] + part.offset;
            const uint64_t word = codes[at / HC_CODES_PER_WORD] >> at % HC_CODES_PER_WORD;
            ones[i] |= (word & part.mask) << part.position;
            zeros[i] |= (word >> HC_CODES_PER_WORD & part.mask) << part.position;
        }
    }
}

static void gather_square(const mw_run *run, const gathering *g, size_t first_row, const edge *rows,
                          size_t word)
{
    uint64_t ones[SQUARE] = {0}, zeros[SQUARE] = {0};
    edge cells;
    find_edge(g->cell_offset + SQUARE * word, g->data->n_cells - SQUARE * word, &cells);
    if (cells.count * rows->n_stretches + TRANSPOSING_COST < rows->count * cells.n_stretches) {
        read_square(g->cells->codes, &cells, rows, ones, zeros);
        MW_DISPATCH(run, mw_hc_transpose)(ones);
        MW_DISPATCH(run, mw_hc_transpose)(zeros);
    } else {
        read_square(g->cells->codes, rows, &cells, ones, zeros);
    }
    for (size_t i = 0; i < rows->count; i++) {
        uint64_t *target = hc_word_at(g->data, first_row + i, word);
        target[0] = g->complement ? zeros[i] : ones[i];
        target[HC_TILE] = g->complement ? ones[i] : zeros[i];
    }
}

static mw_status gather_bits(mw_run *run, void *argument, size_t begin, size_t end)
{
    const gathering *g = argument;
    for (size_t row = begin * SQUARE; row < end * SQUARE; row += SQUARE) {
        edge rows;
        find_edge(g->row_offset + row, g->data->n_rows - row, &rows);
        for (size_t word = 0; word < g->data->width; word++)
            gather_square(run, g, row, &rows, word);
    }
    return MW_OK;
}

static mw_status gather_values(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const gathering *g = argument;
    const hc_unfolding *data = g->data;
    for (size_t row = begin * HC_TILE; row < end * HC_TILE; row++)
        for (size_t at = 0; at < data->width; at++)
            *hc_value_at(data, row, at) =
                row < data->n_rows ? g->cells->values[g->row_offset[row] + g->cell_offset[at]]
                                   : NAN;
    return MW_OK;
}

static mw_status unfold_mode(mw_run *run, const hc_cells *cells, const hc_shape *shape,
                             size_t *const *offsets, int mode, hc_unfolding *data)
{
    lay_out(shape, mode, cells->codes != NULL, data);
    const size_t size = mw_times(hc_padded(data->n_rows), data->width);
    if (cells->codes)
        MW_NEW(run, data->bits, mw_times(2, size));
    else
        MW_NEW_UNSET(run, data->values, size);

    size_t *cell_offset;
    MW_NEW(run, cell_offset, data->n_cells);
    for (int k = 0; k < data->n_others; k++) {
        const int other = data->other[k];
        const size_t stride = data->stride[other];
        for (size_t i = shape->extent[other]; i-- > 0;)
            for (size_t c = 0; c < stride; c++)
                cell_offset[i * stride + c] = cell_offset[c] + offsets[other][i];
    }
    gathering g = {cells, offsets[mode], cell_offset, shape->spec.conjunctive, data};
    const size_t rows_at_once = cells->codes ? SQUARE : HC_TILE;
    MW_TRY(mw_parallel_for(run, mw_count_blocks(data->n_rows, rows_at_once),
                           mw_count_blocks(CELLS_PER_BLOCK / rows_at_once, data->n_cells),
                           cells->codes ? gather_bits : gather_values, &g));
    mw_release(run, cell_offset);
    return MW_OK;
}

mw_status mw_hc_unfold(mw_run *run, const hc_cells *cells, const hc_shape *shape,
                       const int32_t *picks, int n_modes, hc_unfolding *unfoldings)
{
    size_t *offsets[MW_MAX_MODES] = {0};
    for (int n = 0; n < shape->n_modes; n++)
        MW_TRY(find_offsets(run, cells, shape, n, n == 0 ? picks : NULL, &offsets[n]));
    for (int n = 0; n < n_modes; n++)
        MW_TRY(unfold_mode(run, cells, shape, offsets, n, &unfoldings[n]));
    return MW_OK;
}

mw_status mw_hc_layer_ratings(mw_run *run, const hc_unfolding *ratings, size_t n_layers,
                              hc_unfolding *layers)
{
    *layers = *ratings;
    layers->values = NULL;
    layers->width = mw_words_for_bits(n_layers * ratings->n_cells);
    MW_NEW(run, layers->bits, mw_times(hc_padded(layers->n_rows), 2 * layers->width));
    for (size_t row = 0; row < ratings->n_rows; row++)
        for (size_t cell = 0; cell < ratings->n_cells; cell++) {
            const double rating = *hc_value_at(ratings, row, cell);
            for (size_t layer = 0; layer < n_layers && !isnan(rating); layer++) {
                const size_t bit = layer * ratings->n_cells + cell;
                hc_word_at(layers, row, bit / 64)[rating > (double)layer ? 0 : HC_TILE] |=
                    mw_bit(bit);
            }
        }
    return MW_OK;
}

double mw_hc_cell(const hc_unfolding *data, size_t row, size_t cell)
{
    if (data->values)
        return *hc_value_at(data, row, cell);
    const uint64_t *word = hc_word_at(data, row, cell / 64);
    if (word[0] & mw_bit(cell))
        return 1.0;
    return word[HC_TILE] & mw_bit(cell) ? 0.0 : NAN;
}
