/* Matching one configuration of points to another by translation, rotation, reflection and
 * optionally one scale factor, in the least-squares sense (Sibson 1978). */
#pragma once

#include "numeric/linalg.h"

/* A row x of the source becomes scale * x rotation + shift. */
typedef struct mw_procrustes {
    mw_matrix rotation; /* source's columns by target's, with orthonormal rows */
    double scale;
    double *shift;
    double residual_ss; /* between the moved source and the target */
    double target_ss;   /* about its centroid; with a scale, residual_ss is at most this */
} mw_procrustes;

/* Rows correspond, and there is one at least. The source may have fewer columns than the target.
 * Without `scales`, or if all of the source's points coincide, the scale is 1. */
mw_status mw_fit_procrustes(mw_run *run, mw_matrix source, mw_matrix target, bool scales,
                            mw_procrustes *match);

/* Moves any points of the source's space. `moved` must not overlap `points`. */
void mw_apply_procrustes(const mw_procrustes *match, mw_matrix points, mw_matrix moved);

/* Subtracts the centroid from each row, and gives it unless `centroid` is NULL. */
void mw_centre_points(mw_matrix points, double *centroid);
