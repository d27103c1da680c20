/* A fitted clusterwise regression, on its way to the result. */
#pragma once

#include "methods/clustering/clusterwise/design.h"
#include "methods/clustering/clusterwise/lines.h"
#include "methods/clustering/mixture/classes.h"

typedef struct mw_clusterwise_solution {
    const mw_regression_table *table;
    const mw_regression_design *design;
    mw_lines_model model;
    mw_lines_fit fit;
    mw_matrix memberships;
    mw_matrix residuals; /* of every row from every line: classes by rows */
    double loss;
    double pooled_residual; /* the sum of squares around the one regression of all rows */
} mw_clusterwise_solution;

/* `solution` is in the data's units, and the design is no longer whitened. */
mw_status mw_report_clusterwise(mw_run *run, const mw_clusterwise_solution *solution);

mw_status mw_fit_clusterwise(mw_run *run, const mw_data *data, const void *options);
mw_status mw_predict_clusterwise(mw_run *run, const mw_data *data, const void *options);
