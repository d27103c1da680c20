/* A diamond grain that scratches stone along a helix (Weihs and others 2014). */
#pragma once

#include "manyway/method.h"

typedef enum mw_scratch_search { MW_SCRATCH_EVENTS, MW_SCRATCH_ALL_PAIRS } mw_scratch_search;

typedef enum mw_scratch_scale_form {
    MW_SCRATCH_BEST_SCALE,
    MW_SCRATCH_LINEAR_SCALE,
    MW_SCRATCH_POWER_SCALE,
} mw_scratch_scale_form;

typedef struct mw_scratch_options {
    mw_common_options common;

    /* Settings, which a design table may vary. Lengths are in mm unless noted. */
    double diameter;
    mw_maybe_number speed;     /* rpm */
    double depth, total_depth; /* µm a revolution, and µm in all */
    double rate;               /* Hz */
    double grain_size, truncation, grain_density;
    int grain_points;
    double angle_x, angle_y, angle_z; /* degrees */
    double spacing, density;
    mw_maybe_integer tetrahedra;
    double aggregate_share, aggregate_size, aggregate_density, aggregate_hardness;
    double break_out, wear_rate, impact_time;

    mw_maybe_integer replicates;
    bool random_orientation, all_series;
    mw_scratch_search search;

    const mw_data *measured;
    mw_numbers break_out_range, wear_rate_range;
    mw_scratch_scale_form scale_terms;

    bool series;
    const char *time;
    int degree;
    mw_maybe_number time_window;
    double angle_window, depth_window;
} mw_scratch_options;

MW_DECLARE_METHOD(scratch);
