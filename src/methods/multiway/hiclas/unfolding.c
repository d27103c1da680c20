#include "methods/multiway/hiclas/unfolding.h"

#include "core/parallel.h"

#include <math.h>

enum { CELLS_PER_BLOCK = 1 << 16 };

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

static void gather_word(const gathering *g, size_t row, size_t word)
{
    const size_t *offsets = g->cell_offset + 64 * word;
    uint64_t ones = 0, zeros = 0;
    for (size_t c = MW_MIN(64, g->data->n_cells - 64 * word); c-- > 0;) {
        const size_t at = g->row_offset[row] + offsets[c];
        const uint64_t code = g->cells->codes[at / HC_CODES_PER_WORD] >> at % HC_CODES_PER_WORD * 2;
        ones = ones * 2 + (code & HC_ONE);
        zeros = zeros * 2 + (code & HC_ZERO) / HC_ZERO;
    }
    uint64_t *target = hc_word_at(g->data, row, word);
    target[0] = g->complement ? zeros : ones;
    target[HC_TILE] = g->complement ? ones : zeros;
}

static mw_status gather_tiles(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const gathering *g = argument;
    const hc_unfolding *data = g->data;
    for (size_t row = begin * HC_TILE; row < end * HC_TILE; row++) {
        for (size_t at = 0; at < data->width; at++) {
            if (data->values)
                *hc_value_at(data, row, at) =
                    row < data->n_rows ? g->cells->values[g->row_offset[row] + g->cell_offset[at]]
                                       : NAN;
            else if (row < data->n_rows)
                gather_word(g, row, at);
        }
    }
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
        for (size_t c = data->stride[other] * shape->extent[other]; c-- > 0;)
            cell_offset[c] =
                cell_offset[c % data->stride[other]] + offsets[other][c / data->stride[other]];
    }
    gathering g = {cells, offsets[mode], cell_offset, shape->spec.conjunctive, data};
    MW_TRY(mw_parallel_for(run, hc_padded(data->n_rows) / HC_TILE,
                           mw_count_blocks(CELLS_PER_BLOCK / HC_TILE, data->n_cells), gather_tiles,
                           &g));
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

double mw_hc_cell(const hc_unfolding *data, size_t row, size_t cell)
{
    if (data->values)
        return *hc_value_at(data, row, cell);
    const uint64_t *word = hc_word_at(data, row, cell / 64);
    if (word[0] & mw_bit(cell))
        return 1.0;
    return word[HC_TILE] & mw_bit(cell) ? 0.0 : NAN;
}
