#include "methods/multiway/components/cells.h"

#include "core/parallel.h"
#include "methods/multiway/components/tiles.h"
#include "numeric/skinny.h"

enum { SLAB_BLOCK_CELLS = 1U << 17, TILE_CELLS = 4096, TILE_WIDTH = 256, LINE = 8 };

int mw_balanced_split(const mw_cells *x)
{
    int best = 1;
    for (int split = 2; split < x->n_modes; split++) {
        const mw_matrix now = mw_split_cells(x, split), before = mw_split_cells(x, best);
        if (now.n_rows + now.n_columns <= before.n_rows + before.n_columns)
            best = split;
    }
    return best;
}

typedef struct marking {
    const double *from;
    double *to;
    uint8_t *is_missing;
} marking;

static mw_status mark_block(mw_run *run, void *argument, size_t begin, size_t end, double *sum)
{
    const marking *m = argument;
    *sum = MW_DISPATCH(run, mw_take_out_missing)(m->from + begin, end - begin, m->to + begin,
                                                 m->is_missing + begin);
    return MW_OK;
}

mw_status mw_cells_of_prepared(mw_run *run, mw_prepared *array, mw_cells *x)
{
    const mw_tensor *tensor = &array->tensor;
    *x = (mw_cells){
        .n_modes = tensor->n_modes, .n_missing = tensor->n_missing, .total_ss = array->total_ss};
    for (int n = 0; n < x->n_modes; n++)
        x->extent[n] = tensor->extent[n];
    x->values = (double *)tensor->values;
    if (tensor->n_missing == 0)
        return MW_OK;
    uint8_t *is_missing;
    MW_NEW_UNSET(run, is_missing, tensor->n_cells);
    if (!array->own_values)
        MW_NEW_UNSET(run, array->own_values, tensor->n_cells);
    MW_TRY(mw_parallel_sum(run, tensor->n_cells, MW_CELLS_PER_SWEEP, mark_block,
                           &(marking){tensor->values, array->own_values, is_missing}, 1, &x->mean));
    x->mean /= (double)(tensor->n_cells - tensor->n_missing);
    array->tensor.values = x->values = array->own_values;
    x->is_missing = is_missing;
    return MW_OK;
}

static mw_status fill_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_cells *x = argument;
    MW_DISPATCH(run, mw_fill_missing_cells)
    (x->values + begin, x->is_missing + begin, end - begin, x->mean);
    return MW_OK;
}

mw_status mw_impute_mean(mw_run *run, const mw_cells *x)
{
    if (!x->is_missing)
        return MW_OK;
    return mw_parallel_for(run, mw_size_of_cells(x), MW_CELLS_PER_SWEEP, fill_block, (void *)x);
}

typedef struct contraction {
    mw_around shape;
    const double *from;
    mw_matrix u;
    double *to;
} contraction;

static mw_status contract_slabs(mw_run *run, void *argument, size_t begin, size_t end)
{
    const contraction *c = argument;
    const size_t extent = c->shape.extent, after = c->shape.after, rank = c->u.n_columns;
    for (size_t b = begin; b < end; b++)
        MW_TRY(mw_multiply_in_parallel(run, MW_AT_B, c->u,
                                       mw_matrix_view(c->from + b * extent * after, extent, after),
                                       mw_matrix_view(c->to + b * rank * after, rank, after)));
    return MW_OK;
}

mw_status mw_contract_mode(mw_run *run, const mw_cells *x, int mode, mw_matrix u, mw_cells *product)
{
    const mw_around shape = mw_around_mode(x->n_modes, x->extent, mode);
    *product = (mw_cells){.n_modes = x->n_modes, .values = product->values};
    for (int n = 0; n < x->n_modes; n++)
        product->extent[n] = n == mode ? u.n_columns : x->extent[n];
    if (!product->values)
        MW_NEW_UNSET(run, product->values, mw_times(shape.before * shape.after, u.n_columns));
    if (shape.after == 1)
        return mw_multiply_in_parallel(run, MW_A_B,
                                       mw_matrix_view(x->values, shape.before, shape.extent), u,
                                       mw_matrix_view(product->values, shape.before, u.n_columns));
    contraction slabs = {shape, x->values, u, product->values};
    const size_t block = mw_count_blocks(SLAB_BLOCK_CELLS, shape.extent * shape.after);
    if (shape.before <= block)
        return contract_slabs(run, &slabs, 0, shape.before);
    return mw_parallel_for(run, shape.before, block, contract_slabs, &slabs);
}

int mw_most_shrinking_mode(const mw_components *by, unsigned modes)
{
    int best = -1;
    for (int n = 0; n < by->n_modes; n++)
        if (mw_has_mode(modes, n) &&
            (best < 0 || by->factor[n].n_rows * by->factor[best].n_columns >=
                             by->factor[best].n_rows * by->factor[n].n_columns))
            best = n;
    return best;
}

mw_status mw_contract_modes(mw_run *run, const mw_cells *x, const mw_components *by, unsigned modes,
                            mw_cells *product)
{
    *product = *x;
    while (modes) {
        const int mode = mw_most_shrinking_mode(by, modes);
        mw_cells next = {0};
        MW_TRY(mw_contract_mode(run, product, mode, by->factor[mode], &next));
        if (product->values != x->values)
            mw_release(run, product->values);
        *product = next;
        modes &= ~(1U << mode);
    }
    return MW_OK;
}

/* Each fibre is a row of `to`. */
static mw_status copy_fibres(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const contraction *c = argument;
    const size_t extent = c->shape.extent, after = c->shape.after;
    for (size_t fibre = begin, count; fibre < end; fibre += count) {
        const mw_matrix slab =
            mw_matrix_view(c->from + fibre / after * extent * after, extent, after);
        const size_t first = fibre % after;
        count = MW_MIN(after - first, end - fibre);
        mw_transpose(mw_columns(slab, first, first + count),
                     mw_matrix_view(c->to + fibre * extent, count, extent));
    }
    return MW_OK;
}

mw_status mw_unfold(mw_run *run, const mw_cells *x, int mode, mw_matrix *fibres)
{
    const mw_around shape = mw_around_mode(x->n_modes, x->extent, mode);
    *fibres = mw_matrix_view(x->values, shape.before * shape.after, shape.extent);
    if (shape.after == 1)
        return MW_OK;
    MW_NEW_UNSET(run, fibres->values, mw_size_of_cells(x));
    contraction copy = {shape, x->values, .to = fibres->values};
    const size_t block = mw_count_blocks(SLAB_BLOCK_CELLS / 4, shape.extent * LINE) * LINE;
    if (fibres->n_rows <= block)
        return copy_fibres(run, &copy, 0, fibres->n_rows);
    return mw_parallel_for(run, fibres->n_rows, block, copy_fibres, &copy);
}

mw_status mw_fold(mw_run *run, mw_matrix fibres, int mode, mw_cells *x)
{
    x->extent[mode] = fibres.n_columns;
    const mw_around shape = mw_around_mode(x->n_modes, x->extent, mode);
    MW_NEW_UNSET(run, x->values, mw_size_of_cells(x));
    for (size_t b = 0; b < shape.before; b++)
        mw_transpose(
            mw_rows(fibres, b * shape.after, (b + 1) * shape.after),
            mw_matrix_view(x->values + b * shape.extent * shape.after, shape.extent, shape.after));
    return MW_OK;
}

typedef struct reader {
    const mw_cells *x;
    mw_reading reading;
} reader;

/* Reads A a tile at a time, so that no masked copy of the whole is needed. */
static void multiply_tiles(const mw_run *run, const void *context, mw_product form, mw_matrix a,
                           mw_matrix b, mw_matrix c)
{
    const reader *how = context;
    _Alignas(MW_ALIGNMENT) double room[TILE_CELLS];
    const size_t width = MW_MIN(a.n_columns, TILE_WIDTH), height = TILE_CELLS / width / 8 * 8;
    for (size_t i = 0; i < a.n_rows; i += height)
        for (size_t j = 0; j < a.n_columns; j += width) {
            const size_t i_end = MW_MIN(i + height, a.n_rows),
                         j_end = MW_MIN(j + width, a.n_columns);
            const mw_matrix part = mw_columns(mw_rows(a, i, i_end), j, j_end);
            const mw_matrix tile = mw_matrix_view(room, part.n_rows, part.n_columns);
            MW_DISPATCH(run, mw_read_observed)
            (part, how->x->is_missing + (part.values - how->x->values), how->reading, tile);
            if (form == MW_A_B)
                mw_add_skinny(run, form, tile, mw_rows(b, j, j_end), j > 0, mw_rows(c, i, i_end));
            else
                mw_add_skinny(run, form, tile, mw_rows(b, i, i_end), i > 0, mw_rows(c, j, j_end));
        }
}

mw_status mw_multiply_observed(mw_run *run, const mw_cells *x, int split, mw_reading reading,
                               mw_product form, mw_matrix b, mw_matrix c)
{
    if (!x->is_missing)
        return mw_multiply_in_parallel(run, form, mw_split_cells(x, split), b, c);
    return mw_divide_product(run, multiply_tiles, &(reader){x, reading}, form,
                             mw_split_cells(x, split), b, c);
}

void mw_multiply_pairs(mw_matrix a, mw_matrix pairs)
{
    for (size_t i = 0; i < a.n_rows; i++) {
        const double *row = mw_row(a, i);
        double *pair = mw_row(pairs, i);
        for (size_t r = 0; r < a.n_columns; r++)
            for (size_t s = 0; s <= r; s++)
                *pair++ = row[r] * row[s];
    }
}

void mw_unpack_pairs(const double *pairs, mw_matrix gram)
{
    for (size_t r = 0; r < gram.n_rows; r++)
        for (size_t s = 0; s <= r; s++)
            mw_row(gram, r)[s] = mw_row(gram, s)[r] = *pairs++;
}
