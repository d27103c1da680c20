/* A mode with far more levels than all the others have cells together lies in a space of that many
 * dimensions. On a basis of that space the array is tiny, and every model has the same loss. */
#pragma once

#include "methods/multiway/components/cells.h"

typedef struct mw_shortened {
    int mode; /* -1 if none is worth it; `cells` are then the array itself */
    mw_cells cells;
    const mw_cells *whole;
    mw_matrix to_basis; /* the mode's levels, as rows, times this are the orthonormal basis */
} mw_shortened;

/* Shortens one of `modes`, if the array is large. One with missing cells is first imputed from
 * `rank` components, or left alone if that is 0. Its short array is complete, and good for starts
 * only: see projection.h. */
mw_status mw_shorten_long_mode(mw_run *run, const mw_cells *x, unsigned modes, size_t rank,
                               mw_shortened *shortened);

/* The mode that it would shorten, given a rank, or -1. */
int mw_find_long_mode(const mw_cells *x, unsigned modes);

/* Shortening also pays for a mode whose levels have up to a thousand cells, once a fit has taken
 * dozens of passes. The first gives such a mode of a complete array, or -1. */
int mw_find_fairly_long_mode(const mw_cells *x, unsigned modes);
mw_status mw_shorten_mode(mw_run *run, const mw_cells *x, int mode, mw_shortened *shortened);

static inline bool mw_hides_gaps(const mw_shortened *shortened)
{
    return shortened->mode >= 0 && shortened->whole->is_missing;
}

/* Sets `factor` to the loadings of the mode's own levels, from those on the basis. */
mw_status mw_lengthen_factor(mw_run *run, const mw_shortened *shortened, mw_matrix on_basis,
                             mw_matrix factor);
