/* A panel is a set of series, each observed at some of the times of one axis. */
#pragma once

#include "methods/clustering/partition/profiles.h"
#include "methods/clustering/series/times.h"
#include "numeric/linalg.h"

/* One variable of all the series. */
typedef struct mw_track {
    size_t *first;      /* series i has the observations first[i] to first[i + 1] - 1 */
    int32_t *at;        /* each observation's place on the axis, rising within a series */
    double *values;     /* numbers, or the codes of states */
    double *covariates; /* a row for each observation; NaN is missing */
} mw_track;

typedef struct mw_series_panel {
    const char *source;
    mw_labels labels; /* of the series */
    mw_time_axis axis;
    mw_labels variables, covariates;
    mw_labels states; /* none if the values are numbers */
    mw_track *tracks; /* for each variable */
    /* The columns that describe whole series, and the series' weights, which average 1. */
    mw_profiling traits;
} mw_series_panel;

static inline size_t mw_series_length(const mw_track *track, size_t series)
{
    return track->first[series + 1] - track->first[series];
}

static inline double mw_series_weight(const mw_series_panel *panel, size_t series)
{
    return mw_weight_at(panel->traits.weights, series);
}

mw_status mw_new_track(mw_run *run, size_t n_series, size_t n_observations, size_t n_covariates,
                       mw_track *track);

size_t mw_longest_series(const mw_series_panel *panel);

/* Counts the series that differ and have weight, and stops at `enough`. */
mw_status mw_count_distinct_series(mw_run *run, const mw_series_panel *panel, size_t enough,
                                   size_t *count);

/* Some of an axis's times, at which whole curves are compared and drawn. */
typedef struct mw_time_grid {
    size_t count;
    int32_t *at;
    double *times;
} mw_time_grid;

/* At most `most`, spread evenly through the axis, and including its ends. */
mw_status mw_thin_axis(mw_run *run, const mw_time_axis *axis, size_t most, mw_time_grid *grid);

/* A series on the grid: straight lines between its observations, and level beyond its ends. One
 * without observations is 0. */
void mw_interpolate_series(const mw_series_panel *panel, const mw_track *track, size_t series,
                           const mw_time_grid *grid, double *curve);
