/* A fitted model with all that is derived from it, for those who resample it or write it out. */
#pragma once

#include "methods/multiway/hiclas/hierarchy.h"
#include "methods/multiway/hiclas/input.h"
#include "methods/multiway/hiclas/work.h"

/* Shares of the replicates or draws; all point into one array, which starts at `core`. */
typedef struct hc_support {
    size_t count;
    double *core;                    /* in which a cell is above 0 */
    double *entries[MW_MAX_MODES];   /* [element][bundle]: in which it is 1, as users see it */
    double *patterns[MW_MAX_MODES];  /* in which an element has just the estimate's bundles */
    double *relations[MW_MAX_MODES]; /* in which it holds, over the pairs of members */
} hc_support;

typedef struct hc_solution {
    const hc_input *input;
    hc_problem problem;
    mw_mode modes[MW_MAX_MODES];
    hc_work work;
    bool is_closed;
    hc_hierarchy hierarchies[MW_MAX_MODES];
    hc_support support; /* zeroed without --bootstrap or --bayes */
} hc_solution;

/* Takes a model of `problem`: orders its bundles, closes it and finds its hierarchies. */
mw_status mw_hc_settle(mw_run *run, void *model, hc_solution *solution);

/* Whether the sufficient condition of Ceulemans and Van Mechelen (2003) holds. For binary Max
 * models. */
mw_status mw_hc_check_uniqueness(hc_solution *solution, bool *holds);

/* The fit of each of a mode's elements, and of all. The Jaccard fit is the sum of the smaller of
 * datum and reconstruction over the sum of the larger. */
typedef struct hc_fit {
    double *losses, *jaccards;
    size_t n_unobserved; /* elements, whose Jaccard fit is NaN */
    double loss, jaccard, share_explained;
} hc_fit;

mw_status mw_hc_measure_fit(hc_work *work, int mode, hc_fit *fit);
