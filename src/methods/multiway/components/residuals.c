#include "methods/multiway/components/residuals.h"

#include "core/parallel.h"
#include "methods/multiway/components/tiles.h"
#include "numeric/skinny.h"

enum { TILE_CELLS = 2048, TILE_WIDTH = 256, LEAST_BLOCK_ROWS = 32, MOST_BLOCKS = 16 };
enum { LEAST_BLOCK_CELLS = 1U << 17 };

typedef struct comparison {
    const mw_cells *x;
    const mw_expansion *model;
    double *by_row;
} comparison;

static mw_status compare_rows(mw_run *run, void *argument, size_t begin, size_t end,
                              double *by_column)
{
    const comparison *c = argument;
    const mw_matrix x = mw_split_cells(c->x, c->model->split);
    _Alignas(MW_ALIGNMENT) double room[TILE_CELLS];
    const size_t width = MW_MIN(x.n_columns, TILE_WIDTH), height = TILE_CELLS / width / 8 * 8;
    for (size_t j = 0; j < x.n_columns; j += width)
        for (size_t i = begin; i < end; i += height) {
            const size_t i_end = MW_MIN(i + height, end), j_end = MW_MIN(j + width, x.n_columns);
            const mw_matrix fitted = mw_matrix_view(room, i_end - i, j_end - j);
            const uint8_t *is_missing =
                c->x->is_missing ? c->x->is_missing + i * x.stride + j : NULL;
            mw_multiply_skinny(run, MW_A_B, mw_rows(c->model->left, i, i_end),
                               mw_columns(c->model->right, j, j_end), fitted);
            MW_DISPATCH(run, mw_compare_tile)
            (mw_columns(mw_rows(x, i, i_end), j, j_end), is_missing, fitted, c->by_row + i,
             by_column + j);
        }
    return MW_OK;
}

mw_status mw_find_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                            mw_residuals *residuals)
{
    const size_t n_rows = model->left.n_rows, n_columns = model->right.n_columns;
    MW_NEW(run, residuals->by_row, n_rows);
    MW_NEW(run, residuals->by_column, n_columns);
    const size_t least = MW_MAX(LEAST_BLOCK_ROWS, LEAST_BLOCK_CELLS / n_columns);
    MW_TRY(mw_parallel_sum(run, n_rows, MW_MAX(least, mw_count_blocks(n_rows, MOST_BLOCKS)),
                           compare_rows, &(comparison){x, model, residuals->by_row}, n_columns,
                           residuals->by_column));
    residuals->loss = 0;
    for (size_t j = 0; j < n_columns; j++)
        residuals->loss += residuals->by_column[j];
    return MW_OK;
}

mw_status mw_new_level_residuals(mw_run *run, const mw_cells *x, mw_level_residuals *levels)
{
    for (int n = 0; n < x->n_modes; n++)
        MW_NEW(run, levels->by_level[n], x->extent[n]);
    return MW_OK;
}

static void add_to_levels(mw_around shape, const double *square, double *sums)
{
    for (size_t b = 0; b < shape.before; b++)
        for (size_t i = 0; i < shape.extent; i++)
            for (size_t a = 0; a < shape.after; a++)
                sums[i] += *square++;
}

mw_status mw_sum_level_residuals(mw_run *run, const mw_cells *x, const mw_expansion *model,
                                 mw_level_residuals *levels)
{
    const int split = model->split;
    mw_residuals residuals;
    MW_TRY(mw_find_residuals(run, x, model, &residuals));
    levels->loss = residuals.loss;
    for (int n = 0; n < split; n++)
        add_to_levels(mw_around_mode(split, x->extent, n), residuals.by_row, levels->by_level[n]);
    for (int n = split; n < x->n_modes; n++)
        add_to_levels(mw_around_mode(x->n_modes - split, x->extent + split, n - split),
                      residuals.by_column, levels->by_level[n]);
    return MW_OK;
}
