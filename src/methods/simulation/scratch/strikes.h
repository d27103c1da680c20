/* When the grain meets a simplex of the workpiece, and what then happens. */
#pragma once

#include "methods/simulation/scratch/process.h"

/* Distances are rounded down to this, so that rounding errors cannot reorder strikes. */
#define MW_TRACK_TICK 0x1p-20

static inline double mw_whole_ticks(double distance)
{
    return floor(distance / MW_TRACK_TICK) * MW_TRACK_TICK;
}

typedef struct mw_engagement {
    mw_tetrahedron target;
    size_t first_cutter, end_cutter;
    mw_strike *strike;
} mw_engagement;

/* Strikes whose intersection volumes are yet to be measured, with the cutters as they then were. */
typedef struct mw_engagements {
    size_t count, n_cutters;
    mw_engagement *listed; /* NULL if none are wanted */
    mw_tetrahedron *cutters;
} mw_engagements;

typedef struct mw_drilling {
    const mw_scratch_options *settings;
    const mw_workpiece *workpiece;
    mw_scratch_course *course;
    double feed, track; /* in mm: of a lap, and in all */
    int32_t n_laps;
    int32_t *first_lap; /* in which each simplex of the workpiece may yet be struck */
    mw_descent (*overlapping_descent)(const mw_shadow *, const mw_shadow *);
    double (*distance_to_contact)(const mw_tetrahedron *, const mw_tetrahedron *);
} mw_drilling;

/* A simplex of the workpiece, moved along x to start at 0. */
typedef struct mw_aim {
    int32_t index;
    double start;
    mw_tetrahedron shape;
    size_t n_in_line;
    mw_grain_simplex **in_line; /* with it, in its lap */
    double *contacts;           /* how far each of those travels until it meets it */
} mw_aim;

/* Makes room for one aim after another. */
mw_status mw_new_aim(mw_run *run, const mw_drilling *drilling, mw_aim *aim);

mw_tetrahedron mw_sheared_simplex(const mw_drilling *drilling, int32_t index);

/* Finds the first lap in which the grain, as it now is, would meet the simplex, and the grain's
 * simplices that would. False if there is none. Threads may aim at different simplices at once. */
bool mw_take_aim(const mw_drilling *drilling, int32_t index, mw_aim *aim);

/* How far the grain travels from the aim's start until it touches. */
double mw_find_contact(const mw_drilling *drilling, const mw_aim *aim);

/* At `distance` along the track. `unmeasured` needs room for all the grain's simplices. */
void mw_strike_at(const mw_drilling *drilling, mw_aim *aim, double contact, double distance,
                  mw_engagements *unmeasured);

void mw_measure_engagement(const mw_drilling *drilling, const mw_engagements *engagements,
                           size_t number);
