/* Everything about a model that is fixed before its classes are estimated. */
#pragma once

#include "methods/clustering/series/panel.h"
#include "methods/clustering/series/series.h"

/* The models work on (value - centre) / scale. */
typedef struct mw_series_units {
    double centre, scale;
} mw_series_units;

typedef struct mw_series_design {
    mw_series_options options; /* with every choice that applies settled */
    mw_time_axis axis;         /* of the fitted series */
    mw_time_grid grid;
    double step;            /* the median time between a series' observations */
    mw_series_units *units; /* of each variable, and then of each covariate */
    /* For an expansion: the mean of the fitted curves, and a column for each function. */
    const double *mean_curve;
    mw_matrix projection;
} mw_series_design;

/* Settles the options, and standardises the panel's values. */
mw_status mw_design_series_model(mw_run *run, const mw_series_options *options,
                                 mw_series_panel *panel, mw_series_design *design);

/* Fills in the defaults, and refuses options that do not go together. */
mw_status mw_settle_series_options(mw_run *run, size_t n_times, mw_series_options *options);

void mw_standardise_panel(const mw_series_design *design, mw_series_panel *panel);

/* Whether the model has parameters for each of the fitted times, and so knows no others. */
static inline bool mw_is_tied_to_times(const mw_series_options *options)
{
    return options->mean == MW_MEAN_FREE || options->variance == MW_VARIANCE_FREE ||
           options->cholesky;
}

/* Whether no gap lies between an observation and the one before it, of the same series. */
bool mw_follows_directly(const mw_series_design *design, const mw_series_panel *panel,
                         const mw_track *track, size_t observation);
