/* The best of several starts for one number of classes. */
#pragma once

#include "core/starts.h"
#include "methods/clustering/series/pass.h"

/* How far the best start is taken, to compare sizes. */
#define MW_SIZE_TOLERANCE 2e-6

typedef struct mw_series_search {
    const mw_series_mixture *mixture;
    mw_matrix sketch;
    const double *weights; /* of the series; may be NULL */
    size_t n_classes, n_starts;
} mw_series_search;

typedef struct mw_series_solution {
    bool is_found;   /* otherwise a class collapsed in every start */
    bool is_bounded; /* a variance is held at its least */
    mw_matrix classes;
    mw_best_start starts; /* those in which no class collapsed */
} mw_series_solution;

mw_status mw_search_series(mw_run *run, const mw_series_search *search, double tolerance,
                           mw_series_solution *solution);

/* Goes on until the loss per series changes by less than `tolerance`. If a class collapses on the
 * way, the solution stands as it was. */
mw_status mw_polish_series(mw_run *run, const mw_series_search *search, double tolerance,
                           mw_series_solution *solution);

/* Each series' likeliest class. */
mw_status mw_partition_series(mw_run *run, const mw_series_mixture *mixture, mw_matrix classes,
                              mw_partition *partition);
