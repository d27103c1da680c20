/* What the parts of `ca` share. */
#pragma once

#include "methods/scaling/ca/ca.h"
#include "methods/scaling/correspondence/solution.h"

/* For each point of a side: its trajectory, or MW_MISSING_CODE, and its step along it. All is zero
 * for a side without any. */
typedef struct mw_trajectories {
    int32_t *trajectory, *step;
    size_t count;
    const char **names;
} mw_trajectories;

typedef struct mw_ca_analysis {
    mw_counts counts;
    mw_correspondence solution;
    size_t n_variables; /* active, in a multiple analysis; otherwise 0 */
    double n_cases;     /* behind the active cells; 0 if that is unknown */
    /* From the bootstrap, for each point: the variance on each dimension, and then the covariance
     * of the first two. It has no rows for a side that was not resampled. */
    mw_matrix spread[2];
    mw_trajectories trajectories[2];
} mw_ca_analysis;

mw_status mw_analyse_correspondence(mw_run *run, const mw_data *data, const void *options);
mw_status mw_place_new_rows(mw_run *run, const mw_data *data, const void *options);

mw_status mw_bootstrap_ca(mw_run *run, mw_ca_analysis *job);

/* Those that --ordered lists; without it, those that the labels' numbers show. */
mw_status mw_find_trajectories(mw_run *run, const char *ordered, mw_ca_analysis *job);

/* The tables of the points, and their maps. */
mw_status mw_report_ca_points(mw_run *run, const mw_ca_analysis *job);

/* Adds `quality`, `distance` and `cos2_N` to the current table. */
mw_status mw_add_qualities(mw_run *run, const mw_cloud *cloud, mw_subset points, size_t n_dims);

mw_status mw_save_ca_model(mw_run *run, const mw_ca_analysis *job);
