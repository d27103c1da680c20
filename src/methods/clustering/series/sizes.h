/* Fitting every number of classes in a range, and choosing among them. */
#pragma once

#include "methods/clustering/mixture/criteria.h"
#include "methods/clustering/series/search.h"

/* The best solution for one number of classes. */
typedef struct mw_fitted_size {
    mw_series_search search;
    mw_series_solution solution;
} mw_fitted_size;

typedef struct mw_series_study {
    mw_series_panel panel;
    size_t n_mixtures; /* one, or one for each form of covariance that competes */
    mw_series_mixture mixtures[MW_COVARIANCE_CLASS];
    size_t n_sizes, chosen;
    mw_fitted_size *fits;
    mw_mixture_size *sizes;
    mw_mixture_criterion criterion;
} mw_series_study;

/* The study comes with its panel, mixtures and criterion. Sizes that the data cannot support are
 * left out. */
mw_status mw_fit_series_sizes(mw_run *run, mw_range range, mw_series_study *all);
