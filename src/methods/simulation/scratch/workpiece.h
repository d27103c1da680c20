/* The workpiece: a ring around the track, cut open and laid straight. x runs along the track, y
 * outwards from it and z upwards from the surface. The grain's helix is then a straight line. */
#pragma once

#include "methods/simulation/scratch/delaunay.h"
#include "methods/simulation/scratch/scratch.h"

#define MW_MM_PER_MICRON 1e-3

typedef struct mw_workpiece {
    mw_xyz size;
    size_t count;
    mw_xyz *points;
    mw_simplex *simplices;
    bool *is_aggregate;
} mw_workpiece;

double mw_expected_tetrahedra(const mw_scratch_options *settings);

mw_status mw_make_workpiece(mw_run *run, const mw_scratch_options *settings,
                            const mw_random *random, mw_workpiece *workpiece);
