/* Two things that predictors and the target both need from their columns. */
#pragma once

#include "core/columns.h"

/* The mean and standard deviation of the filled cells. The latter is 1 where it would be 0. */
void mw_fm_measure_column(const mw_column *numeric, size_t n_rows, double *centre, double *scale);

/* As mw_match_labels, but a number that is not known by its spelling is known by its value: one
 * file's 1995.0 or 007 is another's 1995 or 7. */
mw_status mw_fm_match_levels(mw_run *run, mw_labels levels, mw_labels known, int32_t **positions);
