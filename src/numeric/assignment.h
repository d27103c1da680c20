/* Optimal one-to-one matching, for aligning components or classes between two solutions. */
#pragma once

#include "numeric/linalg.h"

/* Matches rows to columns at the least total cost; negate similarities. Costs must be finite. With
 * more rows than columns, the rows left over get MW_MISSING_CODE. Takes cubic time. */
mw_status mw_best_assignment(mw_run *run, mw_matrix cost, int32_t *column_of_row);
