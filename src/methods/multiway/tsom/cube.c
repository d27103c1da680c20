#include "methods/multiway/tsom/cube.h"

#include "core/parallel.h"

#include <string.h>

enum { BLOCK_WORK = 1 << 21, LEAST_BLOCK_ROWS = 64 };

size_t mw_tsom_cells_after(const mw_tsom_cube *cube, int mode)
{
    size_t count = 1;
    for (int k = mode + 1; k < cube->n_modes; k++)
        count = mw_times(count, cube->extent[k]);
    return count;
}

/* The cube is a stack of matrices with a row for each level of `mode`: this many. */
static size_t count_slices(const mw_tsom_cube *cube, int mode)
{
    size_t count = cube->n_planes;
    for (int k = 0; k < mode; k++)
        count *= cube->extent[k];
    return count;
}

static mw_float_matrix slice(const mw_tsom_cube *cube, int mode, size_t index)
{
    const size_t n_rows = cube->extent[mode], n_columns = mw_tsom_cells_after(cube, mode);
    return (mw_float_matrix){n_rows, n_columns, cube->values + index * n_rows * n_columns};
}

/* When nothing follows `mode`, the slices are the rows of one matrix. */
static mw_float_matrix slices_as_rows(const mw_tsom_cube *cube, int mode)
{
    return (mw_float_matrix){count_slices(cube, mode), cube->extent[mode], cube->values};
}

mw_float_matrix mw_tsom_rows(const mw_tsom_cube *cube)
{
    return (mw_float_matrix){cube->extent[0],
                             mw_times(cube->n_planes, mw_tsom_cells_after(cube, 0)), cube->values};
}

mw_status mw_tsom_allocate(mw_run *run, mw_tsom_cube *cube)
{
    MW_NEW_UNSET(run, cube->values, mw_times(cube->extent[0], mw_tsom_rows(cube).n_columns));
    return MW_OK;
}

typedef struct product {
    mw_tsom_cube from, to;
    mw_float_matrix factor;
    int mode;
} product;

static mw_status multiply_slices(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const product *p = argument;
    mw_float_matrix from = slice(&p->from, p->mode, begin), to = slice(&p->to, p->mode, begin);
    if (from.n_columns > 1) {
        for (size_t i = begin; i < end; i++)
            mw_multiply_floats(MW_A_B, p->factor, slice(&p->from, p->mode, i),
                               slice(&p->to, p->mode, i));
        return MW_OK;
    }
    from = (mw_float_matrix){end - begin, from.n_rows, from.values};
    to = (mw_float_matrix){end - begin, to.n_rows, to.values};
    mw_multiply_floats(MW_A_BT, from, p->factor, to);
    return MW_OK;
}

static mw_status multiply_mode(mw_run *run, mw_float_matrix factor, int mode, mw_tsom_cube *cube)
{
    const mw_tsom_cube from = *cube;
    cube->extent[mode] = factor.n_rows;
    MW_TRY(mw_tsom_allocate(run, cube));
    const size_t after = mw_tsom_cells_after(cube, mode);
    const size_t block =
        MW_MAX(mw_count_blocks(BLOCK_WORK, factor.n_rows * factor.n_columns * after),
               LEAST_BLOCK_ROWS / after);
    return mw_parallel_for(run, count_slices(cube, mode), block, multiply_slices,
                           &(product){from, *cube, factor, mode});
}

mw_status mw_tsom_multiply_modes(mw_run *run, const mw_float_matrix *factors, int spared,
                                 mw_tsom_cube *cube)
{
    for (int mode = 1; mode < cube->n_modes; mode++)
        if (mode != spared)
            MW_TRY(multiply_mode(run, factors[mode], mode, cube));
    return MW_OK;
}

mw_status mw_tsom_unfold(mw_run *run, const mw_tsom_cube *cube, int mode, mw_float_matrix *unfolded)
{
    const size_t n_slices = count_slices(cube, mode), width = mw_tsom_cells_after(cube, mode);
    MW_TRY(mw_scratch_floats(run, cube->extent[mode], n_slices * width, unfolded));
    if (width == 1) {
        mw_transpose_floats(slices_as_rows(cube, mode), *unfolded);
        return MW_OK;
    }
    for (size_t i = 0; i < n_slices; i++) {
        const mw_float_matrix from = slice(cube, mode, i);
        for (size_t level = 0; level < from.n_rows; level++)
            memcpy(mw_float_row(*unfolded, level) + i * width, mw_float_row(from, level),
                   width * sizeof(float));
    }
    return MW_OK;
}
