/* With all else held, a mode's elements are independent rows, each reconstructed as the Max (or
 * sum) of one basis vector for each of its bundles. These kernels are all that reads the data. */
#pragma once

#include "methods/multiway/hiclas/unfolding.h"

enum { HC_CANDIDATES_AT_ONCE = 8 };

/* Of the data's kind and width. */
typedef union hc_vector {
    uint64_t *bits;
    double *values;
} hc_vector;

typedef struct hc_rows {
    const hc_unfolding *data;
    int rank;
    hc_vector basis; /* one vector after another */
    bool sum, l1;
    size_t n_layers; /* of bits: 1, unless they stand for ratings */
} hc_rows;

static inline double hc_entry(const hc_rows *rows, hc_vector vector, size_t cell)
{
    if (!rows->data->bits)
        return vector.values[cell];
    size_t rating = 0;
    for (size_t layer = 0; layer < rows->n_layers; layer++)
        rating += mw_has_bit(vector.bits, layer * rows->data->n_cells + cell);
    return (double)rating;
}

/* Arrays by row are padded to whole tiles, here and below. */
typedef struct hc_choice {
    const hc_pattern *candidates;
    size_t n_candidates;
    const hc_pattern *must, *may; /* by row; both or neither */
    hc_vector room;               /* for HC_CANDIDATES_AT_ONCE vectors */
    hc_pattern *patterns;
    double *losses;
} hc_choice;

MW_DECLARE_KERNEL(void, mw_hc_reconstruct,
                  (const hc_rows *rows, hc_pattern pattern, hc_vector row));

/* Gives each row the first of the best candidates, if that lowers its entry in `losses`. */
MW_DECLARE_KERNEL(void, mw_hc_choose, (const hc_rows *rows, const hc_choice *choice));

/* Each row's loss, and the part of it from cells that are reconstructed too low. */
MW_DECLARE_KERNEL(void, mw_hc_measure,
                  (const hc_rows *rows, const hc_pattern *patterns, double *losses,
                   double *missed));

/* How much less each row loses with `bundle` than without it. */
MW_DECLARE_KERNEL(void, mw_hc_weigh,
                  (const hc_rows *rows, const hc_pattern *patterns, int bundle, double *gains));

typedef struct hc_tile_sums {
    double sums[HC_TILE];
    uint64_t counts[HC_TILE];
} hc_tile_sums;

/* Adds each observed value in a tile of rows to the sums of its cell's group. */
MW_DECLARE_KERNEL(void, mw_hc_sum_tile,
                  (const hc_unfolding *data, size_t first_row, const size_t *groups,
                   hc_tile_sums *sums));

/* Gives `bundle` to just the rows that gain by it, and returns whether any row's loss fell. */
MW_DECLARE_KERNEL(bool, mw_hc_follow_gains,
                  (const double *gains, size_t n_rows, int bundle, hc_pattern *patterns));

MW_DECLARE_KERNEL(double, mw_hc_total, (const double *by_row, size_t n_rows));

/* A bundle's elements as a bit set. */
MW_DECLARE_KERNEL(void, mw_hc_pack,
                  (const hc_pattern *patterns, size_t n_elements, int bundle, uint64_t *members));
