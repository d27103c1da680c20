/* Force series, simulated or measured: smoothed in time, and as an image of the drilled wall. */
#pragma once

#include "core/frame.h"
#include "methods/simulation/scratch/scratch.h"

typedef struct mw_force_series {
    size_t count;
    const double *time; /* in seconds */
    mw_labels names;
    const double **forces; /* NaN is missing */
    const char *unit;      /* for the axes; "" if unknown */
} mw_force_series;

/* Whether the options, or a column named time, say that INPUT is a series. */
mw_status mw_is_force_series(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                             bool *is_series);

mw_status mw_read_force_series(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                               mw_force_series *series);

/* Adds `wall` if the speed is given, and then `forces`, to which the caller may add columns. */
mw_status mw_smooth_forces(mw_run *run, const mw_force_series *series,
                           const mw_scratch_options *options);

/* A chart of a list of columns of `forces`. */
mw_status mw_add_time_view(mw_run *run, const char *title, const char *columns, const char *axis,
                           const char *caption);
