/* One scratch, strike by strike. */
#pragma once

#include "methods/simulation/scratch/grain.h"
#include "methods/simulation/scratch/workpiece.h"

enum { MW_NORMAL, MW_RADIAL, MW_N_FORCES };

static const char *const MW_FORCE_NAMES[] = {"normal_force", "radial_force"};

/* The grain meets a simplex of the workpiece, which breaks out. */
typedef struct mw_strike {
    double time;
    double impulse[MW_N_FORCES]; /* force times seconds */
    double volume, intersection_volume;
    double wear; /* so far, in µm */
} mw_strike;

typedef struct mw_scratch_outcome {
    double force[MW_N_FORCES]; /* the mean over time */
    double removed_volume, wear;
    double workpiece_volume, remaining_volume, grain_volume, worn_volume, broken_volume;
    double n_tetrahedra, n_strikes, n_grain_simplices, n_broken;
    mw_xyz angles;
    bool is_grain_spent;
} mw_scratch_outcome;

typedef struct mw_scratch_course {
    mw_scratch_outcome outcome;
    mw_strike *strikes; /* in order of time */
    bool *is_removed;   /* for each simplex of the workpiece */
    mw_grain worn;
} mw_scratch_course;

static inline double mw_scratch_revolutions(const mw_scratch_options *settings)
{
    return settings->total_depth / settings->depth;
}

static inline double mw_scratch_seconds(const mw_scratch_options *settings)
{
    return 60 * mw_scratch_revolutions(settings) / settings->speed.value;
}

/* The last may be short, but is not a mere rounding error. */
static inline double mw_scratch_samples(const mw_scratch_options *settings)
{
    return ceil(mw_scratch_seconds(settings) * settings->rate * (1 - 1e-12));
}

/* Forces and wear need only to know which simplices intersect; a series also shows by how much. */
mw_status mw_run_scratch(mw_run *run, const mw_scratch_options *settings, const mw_grain *grain,
                         const mw_workpiece *workpiece, bool measures_intersections,
                         mw_scratch_course *course);
