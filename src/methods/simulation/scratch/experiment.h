/* Simulating the runs of a design, each with its replicates, as tasks. */
#pragma once

#include "methods/simulation/scratch/design.h"
#include "methods/simulation/scratch/scene.h"

typedef struct mw_simulated_run {
    const mw_scratch_run *of;
    mw_scratch_outcome outcome; /* its forces are scaled */
    size_t n_strikes;           /* 0 unless it is the first, or --all-series is given */
    const mw_strike *strikes;
    mw_scene scene; /* of the first */
} mw_simulated_run;

/* A run's replicates follow one another. */
typedef struct mw_scratch_experiment {
    const mw_scratch_design *design;
    size_t n_replicates, count;
    mw_simulated_run *runs;
} mw_scratch_experiment;

/* --replicates, or else enough for `fewest` simulations in all. */
static inline size_t mw_count_replicates(const mw_scratch_design *design, size_t fewest)
{
    const mw_maybe_integer asked = design->runs->settings.replicates;
    return asked.given ? (size_t)asked.value : (fewest + design->count - 1) / design->count;
}

/* `stage` names the random streams: each stage has grains and workpieces of its own. */
mw_status mw_make_specimens(mw_run *run, const char *stage, const mw_scratch_run *one,
                            size_t replicate, mw_grain *grain, mw_workpiece *workpiece);

mw_status mw_simulate_design(mw_run *run, const char *stage, const mw_scratch_design *design,
                             size_t n_replicates, mw_scratch_experiment *experiment);

/* The tables `runs` and `details`, the first run's series and scene, and their sentences. */
mw_status mw_report_scratches(mw_run *run, const mw_scratch_experiment *experiment,
                              bool is_calibrated);
