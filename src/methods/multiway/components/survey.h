/* The one pass over a prepared array that finds its sums of squares. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* Adds to each column's total and count of observed cells, and returns their sum of squares. */
MW_DECLARE_KERNEL(double, mw_survey_columns, (mw_matrix block, double *totals, double *counts));
