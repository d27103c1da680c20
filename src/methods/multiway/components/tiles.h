/* Cell-by-cell work on tiles of an array. `is_missing` is laid out like the array's tile. */
#pragma once

#include "methods/multiway/components/cells.h"
#include "numeric/kernel.h"

/* Copies values, perhaps in place, turning NaN into 0 and a mark. Returns their sum. */
MW_DECLARE_KERNEL(double, mw_take_out_missing,
                  (const double *from, size_t count, double *to, uint8_t *is_missing));

MW_DECLARE_KERNEL(void, mw_fill_missing_cells,
                  (double *values, const uint8_t *is_missing, size_t count, double filling));

MW_DECLARE_KERNEL(void, mw_read_observed,
                  (mw_matrix x, const uint8_t *is_missing, mw_reading reading, mw_matrix tile));

/* Gives missing cells the model's values, and adds the others' squared residuals to the sums of
 * their row and column. `is_missing` may be NULL. */
MW_DECLARE_KERNEL(void, mw_compare_tile,
                  (mw_matrix x, const uint8_t *is_missing, mw_matrix model, double *row_ss,
                   double *column_ss));
