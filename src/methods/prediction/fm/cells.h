/* What predictors and the target both need from their columns. */
#pragma once

#include "core/columns.h"

/* The mean and standard deviation of the filled cells. The latter is 1 where it would be 0. */
void mw_fm_measure_column(const mw_column *numeric, size_t n_rows, double *centre, double *scale);
