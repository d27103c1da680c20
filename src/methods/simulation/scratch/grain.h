/* The grain: a truncated cube of simplices, which wear down and break out. */
#pragma once

#include "methods/simulation/scratch/geometry.h"
#include "methods/simulation/scratch/scratch.h"

typedef struct mw_grain_simplex {
    mw_box box;
    double volume;    /* 0 once it is gone */
    double first_low; /* box.low.z when it was new */
    mw_tetrahedron shape;
    mw_shadow shadow;
} mw_grain_simplex;

/* A new grain has its front at x = 0, its centre at y = 0 and its tip at z = 0. */
typedef struct mw_grain {
    size_t count;
    mw_grain_simplex *simplices; /* in order of first_low */
    double height;
    mw_xyz angles; /* in degrees */
} mw_grain;

mw_status mw_make_grain(mw_run *run, const mw_scratch_options *settings, mw_random random,
                        mw_grain *grain);

/* Takes `loss` off its height. What is left lies within what it was. */
void mw_wear_simplex(mw_grain_simplex *simplex, double loss);

double mw_grain_volume(const mw_grain *grain);

/* The z of its lowest point, which is the height that it has lost. */
double mw_grain_tip(const mw_grain *grain);
