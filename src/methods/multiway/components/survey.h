/* The one pass over a prepared array that finds its sums of squares. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

enum { MW_SURVEY_WIDTH = 1024 };
enum { MW_SURVEY_TOTAL_SS, MW_SURVEY_MEANS_SS, MW_SURVEY_OBSERVED, MW_SURVEY_SUMS };

/* Adds to `sums` the share of a block of MW_SURVEY_WIDTH columns at most, which may hold NaN. */
MW_DECLARE_KERNEL(void, mw_survey_columns, (mw_matrix block, double *sums));
