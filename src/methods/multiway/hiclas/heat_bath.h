/* Annealing for plain two-way binary data. Call the long mode's elements rows, and the short mode's
 * columns. Every row's errors under every pattern are kept up to date. With one column left out,
 * that column costs a row an error just when all of the row's best patterns get it wrong. So the
 * exact loss of all 2^rank patterns for the column, with the rows solved anew for each, follows
 * from one pass, and the column's new pattern is drawn from among them all. */
#pragma once

#include "methods/multiway/hiclas/update.h"

/* The distinct rows, 64 to a word. */
typedef struct hc_distinct_rows {
    int long_mode;
    size_t n_words, n_columns;
    uint64_t *ones, *zeros; /* [column][word] */
    int n_weight_planes;
    uint64_t *weights; /* [word][plane]: how often each row occurs, bit by bit */
} hc_distinct_rows;

bool mw_hc_suits_heat_bath(const hc_problem *problem);
mw_status mw_hc_find_distinct_rows(mw_run *run, const hc_problem *problem, hc_distinct_rows *rows);

/* Without `rows`, as if all rows were distinct. */
double mw_hc_heat_bath_sweep_effort(const hc_problem *problem, const hc_distinct_rows *rows);

/* Leaves the best model that it met. */
mw_status mw_hc_run_heat_bath(hc_work *work, const hc_distinct_rows *rows, size_t n_sweeps);

typedef struct hc_error_counts {
    const hc_distinct_rows *rows;
    int rank, n_planes;
    size_t n_patterns; /* 2^rank, or a tile if that is more */
    uint64_t *planes;  /* [word][plane][pattern]: counts, bit by bit */
    uint64_t *room;    /* twice n_patterns */
} hc_error_counts;

/* With a gap, so that the planes of a pattern fall into different sets of the cache. */
static inline size_t hc_plane_size(const hc_error_counts *counts)
{
    return counts->n_patterns + HC_TILE;
}

/* Adds to counts of zero the errors of all columns but the last. `patterns` are by column. */
MW_DECLARE_KERNEL(void, mw_hc_count_errors,
                  (const hc_error_counts *counts, const hc_pattern *patterns));

/* Makes counts that lack the previous column lack this one, and gives the loss that each pattern
 * for it adds, at the pattern's complement. The last column comes before the first. */
MW_DECLARE_KERNEL(void, mw_hc_price_column,
                  (const hc_error_counts *counts, const hc_pattern *patterns, size_t column,
                   uint64_t *prices));

/* Lists, in order, the patterns whose price is within `margin` of the least, and counts them. */
MW_DECLARE_KERNEL(size_t, mw_hc_list_cheap_patterns,
                  (const uint64_t *prices, size_t count, uint64_t margin, uint64_t *least,
                   hc_pattern *cheap));
