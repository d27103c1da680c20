/* The proximities that `mds` scales: given, or the distances between the rows of a table. */
#pragma once

#include "methods/scaling/mds/mds.h"
#include "methods/scaling/stress/input.h"

/* `*weights` is NULL, or a square matrix like the proximities, in which NaN stands for 0. */
mw_status mw_read_mds_input(mw_run *run, const mw_data *data, const mw_mds_options *options,
                            mw_proximities *p, double **weights, bool *is_computed);

/* Only the lower triangle and the diagonal are set. */
mw_status mw_measure_cases(mw_run *run, const mw_data *data, const mw_mds_options *options,
                           mw_proximities *p);
