/* Kruskal's stress of a map, and its minimisation from one start. A map is a contiguous matrix. */
#pragma once

#include "core/starts.h"
#include "methods/scaling/stress/disparities.h"

typedef struct mw_stress {
    double raw;      /* the weighted sum of (distance - disparity)^2 */
    double mean;     /* of the distances */
    double norm[2];  /* for each formula: the distances' sum of squares about 0, and their mean */
    double value[2]; /* for each formula, sqrt(raw / norm) */
} mw_stress;

/* Also sets the distances and the disparities. */
mw_status mw_measure_stress(mw_run *run, mw_matrix map, mw_shepard *shepard, mw_stress *stress);

/* Moves the map to a local minimum. The iteration's loss is the stress. */
mw_status mw_descend_stress(mw_run *run, mw_matrix map, mw_shepard *shepard,
                            mw_iteration *iteration);

/* Centres the objects, and scales the map so that they have this sum of squares. */
void mw_normalise_map(const mw_scaling *s, mw_matrix map, double sum_of_squares);

void mw_stretch_map(mw_matrix map, double factor);
