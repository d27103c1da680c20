/* The data as the engine reads them: once for each mode, with that mode's elements as rows. */
#pragma once

#include "methods/multiway/hiclas/model.h"

enum { HC_CODES_PER_WORD = 32 };

/* The user's array. If it is binary, the low half of a word of `codes` marks the ones among its
 * cells, and the high half the zeros. Each line along the first mode starts a word. */
typedef struct hc_cells {
    int n_modes;
    size_t extent[MW_MAX_MODES], stride[MW_MAX_MODES];
    uint64_t *codes;
    double *values; /* NaN is missing */
    size_t n_observed;
    double largest;
} hc_cells;

/* Rows lie side by side in tiles. Binary data are `bits[tile][word][ones, zeros][row]`, with
 * neither bit set for a missing cell, and other data `values[tile][cell][row]`. */
typedef struct hc_unfolding {
    size_t n_rows, n_cells;
    size_t width; /* of a row, in words or cells */
    int n_others;
    int other[MW_MAX_MODES];     /* the other modes, the longest and fastest first */
    size_t stride[MW_MAX_MODES]; /* by mode, within a row */
    uint64_t *bits;
    double *values;
} hc_unfolding;

/* Unfolds the first `n_modes` modes, complemented for a conjunctive model. `picks`, if given, are
 * the elements of the data that make up the first mode. */
mw_status mw_hc_unfold(mw_run *run, const hc_cells *cells, const hc_shape *shape,
                       const int32_t *picks, int n_modes, hc_unfolding *unfoldings);

/* Ratings as binary data: a row holds which of its cells are 1 or more, then which are 2 or more,
 * and so on, `n_cells` bits for each layer. The Max of ratings is the union of their layers, and
 * their absolute difference the number of layers that differ. */
mw_status mw_hc_layer_ratings(mw_run *run, const hc_unfolding *ratings, size_t n_layers,
                              hc_unfolding *layers);

/* A word of a row's ones. Its zeros follow HC_TILE words later. */
static inline uint64_t *hc_word_at(const hc_unfolding *data, size_t row, size_t word)
{
    return data->bits + (row / HC_TILE * data->width + word) * 2 * HC_TILE + row % HC_TILE;
}

static inline double *hc_value_at(const hc_unfolding *data, size_t row, size_t cell)
{
    return data->values + (row / HC_TILE * data->width + cell) * HC_TILE + row % HC_TILE;
}

/* The element of another mode that a cell belongs to. */
static inline size_t hc_element_of(const hc_shape *shape, const hc_unfolding *data, size_t cell,
                                   int mode)
{
    return cell / data->stride[mode] % shape->extent[mode];
}

/* A cell of either kind of data; NaN if it is missing. */
double mw_hc_cell(const hc_unfolding *data, size_t row, size_t cell);

/* Turns 64 words, as the rows of a square of bits, into its columns. */
MW_DECLARE_KERNEL(void, mw_hc_transpose, (uint64_t * square));

/* The word of codes for numbers that are plainly 0 or 1. All others get neither bit. */
MW_DECLARE_KERNEL(uint64_t, mw_hc_plain_codes,
                  (const double *numbers, ptrdiff_t stride, size_t count));
