#include "methods/multiway/components/residuals.h"

#include "core/parallel.h"
#include "methods/multiway/components/tiles.h"
#include "numeric/skinny.h"

enum { TILE_CELLS = 2048, TILE_WIDTH = 256, LEAST_BLOCK_ROWS = 32, MOST_BLOCKS = 16 };
enum { LEAST_BLOCK_CELLS = 1U << 17 };

typedef struct comparison {
    const mw_cells *x;
    const mw_expansion *model;
    double *by_row, *by_column;
} comparison;

static void compare_part(const mw_run *run, const comparison *c, size_t slab, size_t begin,
                         size_t end, size_t first_column, size_t end_column, double *by_column)
{
    const mw_matrix left = c->model->left, right = mw_right_of_slab(c->model, slab);
    const size_t offset = slab * left.n_rows * right.n_columns;
    const mw_matrix x = mw_matrix_view(c->x->values + offset, left.n_rows, right.n_columns);
    _Alignas(MW_ALIGNMENT) double room[TILE_CELLS];
    const size_t width = MW_MIN(x.n_columns, TILE_WIDTH), height = TILE_CELLS / width / 8 * 8;
    for (size_t j = first_column; j < end_column; j += width)
        for (size_t i = begin; i < end; i += height) {
            const size_t i_end = MW_MIN(i + height, end), j_end = MW_MIN(j + width, end_column);
            const mw_matrix fitted = mw_matrix_view(room, i_end - i, j_end - j);
            const uint8_t *is_missing =
                c->x->is_missing ? c->x->is_missing + offset + i * x.stride + j : NULL;
            mw_multiply_skinny(run, MW_A_B, mw_rows(left, i, i_end), mw_columns(right, j, j_end),
                               fitted);
            MW_DISPATCH(run, mw_compare_tile)
            (mw_columns(mw_rows(x, i, i_end), j, j_end), is_missing, fitted, c->by_row + i,
             by_column + slab * x.n_columns + j);
        }
}

static mw_status compare_rows(mw_run *run, void *argument, size_t begin, size_t end,
                              double *by_column)
{
    const comparison *c = argument;
    for (size_t slab = 0; slab < mw_count_slabs(c->model); slab++)
        compare_part(run, c, slab, begin, end, 0, c->model->right.n_columns, by_column);
    return MW_OK;
}

static mw_status compare_columns(mw_run *run, void *argument, size_t begin, size_t end,
                                 double *by_row)
{
    comparison c = *(const comparison *)argument;
    c.by_row = by_row;
    for (size_t slab = 0; slab < mw_count_slabs(c.model); slab++)
        compare_part(run, &c, slab, 0, c.model->left.n_rows, begin, end, c.by_column);
    return MW_OK;
}

static size_t block_size(size_t count, size_t cells_of_each)
{
    const size_t least = MW_MAX(LEAST_BLOCK_ROWS, LEAST_BLOCK_CELLS / cells_of_each);
    return MW_MAX(least, mw_count_blocks(count, MOST_BLOCKS));
}

/* Blocks divide the longer side, since each has sums of its own for the other. */
mw_status mw_find_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                            mw_residuals *residuals)
{
    const size_t n_rows = model->left.n_rows, width = model->right.n_columns;
    const size_t n_columns = mw_count_slabs(model) * width;
    MW_NEW(run, residuals->by_row, n_rows);
    MW_NEW(run, residuals->by_column, n_columns);
    comparison c = {x, model, residuals->by_row, residuals->by_column};
    if (width > MOST_BLOCKS * MW_MAX(n_rows, TILE_WIDTH))
        MW_TRY(mw_parallel_sum(run, width, block_size(width, mw_size_of_cells(x) / width),
                               compare_columns, &c, n_rows, c.by_row));
    else
        MW_TRY(mw_parallel_sum(run, n_rows, block_size(n_rows, n_columns), compare_rows, &c,
                               n_columns, c.by_column));
    residuals->loss = 0;
    for (size_t j = 0; j < n_columns; j++)
        residuals->loss += residuals->by_column[j];
    return MW_OK;
}

static void add_to_levels(mw_around shape, const double *square, double *sums)
{
    for (size_t b = 0; b < shape.before; b++)
        for (size_t i = 0; i < shape.extent; i++)
            for (size_t a = 0; a < shape.after; a++)
                sums[i] += *square++;
}

/* `squares` has a value for each cell of `modes`, and is used up. */
static mw_status share_out(mw_run *run, int n_modes, const size_t *extent, unsigned modes,
                           double *squares, mw_level_residuals *levels)
{
    size_t own[MW_MAX_MODES];
    for (int n = 0; n < n_modes; n++)
        own[n] = mw_has_mode(modes, n) ? extent[n] : 1;
    if (__builtin_popcount(modes) == 1) {
        levels->by_level[__builtin_ctz(modes)] = squares;
        return MW_OK;
    }
    for (int n = 0; n < n_modes; n++)
        if (mw_has_mode(modes, n)) {
            MW_NEW(run, levels->by_level[n], extent[n]);
            add_to_levels(mw_around_mode(n_modes, own, n), squares, levels->by_level[n]);
        }
    mw_release(run, squares);
    return MW_OK;
}

mw_status mw_sum_level_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                                 mw_level_residuals *levels)
{
    const unsigned rows = mw_all_modes(model->split) & ~mw_all_modes(model->first);
    mw_residuals residuals;
    MW_TRY(mw_find_residuals(run, x, model, &residuals));
    levels->loss = residuals.loss;
    MW_TRY(share_out(run, x->n_modes, x->extent, rows, residuals.by_row, levels));
    return share_out(run, x->n_modes, x->extent, mw_all_modes(x->n_modes) & ~rows,
                     residuals.by_column, levels);
}
