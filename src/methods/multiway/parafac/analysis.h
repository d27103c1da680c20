/* One run of the method: the ranks that were fitted, and what is known about each. */
#pragma once

#include "methods/multiway/components/selection.h"
#include "methods/multiway/parafac/fit.h"
#include "methods/multiway/parafac/parafac.h"

typedef struct mw_parafac_solution {
    size_t rank;
    mw_parafac_fit fit;
    double core_consistency, lowest_congruence;
    mw_matrix halves;  /* see mw_split_half */
    double split_half; /* the least agreement of any component, or NaN */
} mw_parafac_solution;

typedef struct mw_parafac_analysis {
    const mw_parafac_options *options;
    mw_prepared array;
    mw_cells cells;
    mw_parafac_problem problem; /* but for the rank */
    mw_parafac_effort effort;
    bool splits;
    int split_mode;
    size_t most_components, n_solutions;
    mw_parafac_solution *solutions;
    mw_hull hull;
} mw_parafac_analysis;

mw_status mw_analyse_parafac(mw_run *run, const mw_data *data, const void *options);
mw_status mw_write_parafac(mw_run *run, const mw_parafac_analysis *analysis);
