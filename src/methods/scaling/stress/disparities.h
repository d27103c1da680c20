/* Disparities: the numbers nearest to a map's distances that the level of measurement allows. */
#pragma once

#include "methods/scaling/stress/scaling.h"
#include "numeric/monotone.h"
#include "numeric/order.h"

/* A map's distances and disparities, with one of each for every cell. */
typedef struct mw_shepard {
    const mw_scaling *scaling;
    double *distances, *disparities;
    double slope; /* of the disparities on the scaled dissimilarities, unless they are ordinal */
    mw_monotone_room *room;
    /* Room for sorting primary ties. */
    mw_keyed *order, *spare;
    double *sorted_weights;
} mw_shepard;

mw_status mw_allocate_shepard(mw_run *run, const mw_scaling *s, mw_shepard *shepard);

mw_status mw_fit_disparities(mw_run *run, mw_shepard *shepard);

/* Guttman's coefficient of alienation, sqrt(1 - mu^2), where mu is the cosine between the distances
 * and their rank images. Ties are primary. */
mw_status mw_find_alienation(mw_run *run, const mw_shepard *shepard, double *alienation);
