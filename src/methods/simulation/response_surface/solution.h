#pragma once

#include "methods/simulation/response_surface/surface.h"

typedef struct mw_surface_solution {
    const mw_response_surface_options *options;
    mw_experiment experiment;
    mw_surface *surfaces; /* one for each response */
    /* Rows: the best point of all, and then each response's lowest and highest. */
    mw_matrix optima;
    bool *on_edge;
} mw_surface_solution;

/* A response's row of the optima. */
static inline size_t mw_optimum_row(size_t response, bool highest)
{
    return 1 + 2 * response + highest;
}

/* On the modelled scale. */
double mw_surface_at_optimum(const mw_surface_solution *solution, size_t response, size_t row);

mw_status mw_fit_surfaces(mw_run *run, const mw_data *data,
                          const mw_response_surface_options *options);
/* Sets the surface's cv_r2 and cv_rmse. */
mw_status mw_cross_validate_surface(mw_run *run, const mw_surface_solution *solution,
                                    mw_surface *surface);
mw_status mw_add_surface_tables(mw_run *run, const mw_surface_solution *solution);
mw_status mw_report_surfaces(mw_run *run, const mw_surface_solution *solution);

/* The terms of a model, joined by " + ". */
mw_status mw_name_model(mw_run *run, const mw_experiment *experiment, const mw_surface *surface,
                        const char **name);

mw_status mw_save_surfaces(mw_run *run, const mw_surface_solution *solution);
mw_status mw_predict_surfaces(mw_run *run, const mw_data *data, const void *options);
