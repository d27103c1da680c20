/* Following the loss within a start, and comparing it between starts. */
#pragma once

#include "core/starts.h"

/* What a start hands to the driver. */
typedef struct mw_start_output {
    mw_iteration outcome;
    double parameters[];
} mw_start_output;

mw_status mw_new_start_output(mw_run *run, size_t n_parameters, mw_bytes *output,
                              mw_start_output **start);

bool mw_same_loss(double a, double b, double total_ss);

/* How many starts reached the best loss. */
size_t mw_count_agreeing(const mw_best_start *starts, double total_ss);

/* As mw_record_loss, but spares the iteration that would only confirm a plunging loss's
 * convergence. `gain` keeps the latest decrease between calls. */
mw_status mw_record_gain(mw_run *run, mw_iteration *iteration, double loss, double *gain);
