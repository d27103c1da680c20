/* A mixture of class models. */
#pragma once

#include "methods/clustering/series/model.h"

/* The class models of all the variables, which are independent within a class. A solution has a row
 * for each class: the logarithm of its share, and then each model's parameters. */
typedef struct mw_series_mixture {
    mw_series_design design;
    const mw_series_panel *panel;
    size_t n_models;
    mw_class_model **models;
    size_t size, n_own, n_common;
    double least_size, log_unit;
    size_t n_statistics, n_factors;
    size_t block; /* of series, in a parallel loop */
} mw_series_mixture;

mw_status mw_make_series_mixture(mw_run *run, const mw_series_design *design,
                                 const mw_series_panel *panel, mw_series_mixture *mixture);

/* The columns of a solution that one of the models has. */
mw_matrix mw_parameters_of(const mw_series_mixture *mixture, size_t model, mw_matrix solution);
