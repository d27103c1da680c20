/* Arrays of any number of modes in single precision. Mode 0 is the members', and mode 1 the items'.
 */
#pragma once

#include "numeric/floats.h"

enum { MW_TSOM_MEMBERS, MW_TSOM_ITEMS };

/* Row-major, with the planes between mode 0 and mode 1. Complete data have one plane. Data with
 * missing cells have two: the values, and their weights of 1, both being 0 in a missing cell, so
 * that a sum over either leaves that cell out. */
typedef struct mw_tsom_cube {
    size_t n_planes;
    int n_modes;
    size_t extent[MW_MAX_MODES];
    float *values;
} mw_tsom_cube;

/* The number of combinations of the modes after `mode`. */
size_t mw_tsom_cells_after(const mw_tsom_cube *cube, int mode);

/* The level of `mode` in one of the cells that a member has. */
static inline size_t mw_tsom_level_of_cell(const mw_tsom_cube *cube, int mode, size_t cell)
{
    return cell / mw_tsom_cells_after(cube, mode) % cube->extent[mode];
}

/* A view with a row for each level of mode 0. */
mw_float_matrix mw_tsom_rows(const mw_tsom_cube *cube);

/* Gives a cube whose shape is set new, unset values. */
mw_status mw_tsom_allocate(mw_run *run, mw_tsom_cube *cube);

/* Replaces `cube` by a new one, multiplied by `factors[k]` along every mode k but 0 and `spared`. A
 * factor has a column for each level of its mode. */
mw_status mw_tsom_multiply_modes(mw_run *run, const mw_float_matrix *factors, int spared,
                                 mw_tsom_cube *cube);

/* A copy with a row for each level of `mode`, which is not 0. */
mw_status mw_tsom_unfold(mw_run *run, const mw_tsom_cube *cube, int mode,
                         mw_float_matrix *unfolded);
