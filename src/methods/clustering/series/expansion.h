/* Sections 7.1 and 7.2: series as functions, and their coordinates in an orthonormal system. The
 * inner product is the mean over the span, summed over the variables. */
#pragma once

#include "methods/clustering/series/design.h"

/* Sets the design's mean curve and projection, and the number of principal components. */
mw_status mw_choose_expansion(mw_run *run, const mw_series_panel *panel, mw_series_design *design);

/* A row of coordinates for each series. Without a projection they are the whole weighted curves. */
mw_status mw_expand_series(mw_run *run, const mw_series_design *design,
                           const mw_series_panel *panel, mw_matrix *coordinates);

/* One variable's coordinates can be given in its own units; those of several stay standardised. */
static inline double mw_unit_of_coordinates(const mw_series_design *design,
                                            const mw_series_panel *panel)
{
    return panel->variables.count == 1 ? design->units->scale : 1;
}
