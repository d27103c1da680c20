#include "methods/multiway/tsom/cube.h"

#include <string.h>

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

static mw_status multiply_mode(mw_run *run, mw_float_matrix factor, int mode, mw_tsom_cube *cube)
{
    const mw_tsom_cube from = *cube;
    cube->extent[mode] = factor.n_rows;
    MW_TRY(mw_tsom_allocate(run, cube));
    if (mw_tsom_cells_after(cube, mode) == 1)
        mw_multiply_floats(MW_A_BT, slices_as_rows(&from, mode), factor,
                           slices_as_rows(cube, mode));
    else
        for (size_t i = 0; i < count_slices(cube, mode); i++)
            mw_multiply_floats(MW_A_B, factor, slice(&from, mode, i), slice(cube, mode, i));
    return MW_OK;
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
