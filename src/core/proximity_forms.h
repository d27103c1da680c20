/* The forms that proximities come in. Each fills in the labels, and the values as they were given.
 * Private to the core. */
#pragma once

#include "core/proximities.h"

mw_status mw_read_pair_list(mw_run *run, const mw_data *data, mw_proximities *p);
mw_status mw_read_square(mw_run *run, const mw_data *data, const mw_proximity_rules *rules,
                         mw_proximities *p);

/* Sizes `p` by its labels, with every value NaN. */
mw_status mw_allocate_proximities(mw_run *run, const mw_data *data, mw_proximities *p);

/* Whether one triangle is empty, and the diagonal holds what no object has with itself: values that
 * vary, and are not each row's largest. Then it is really the first line of the triangle. */
bool mw_has_false_diagonal(const double *matrix, size_t n);

#define MW_AT(matrix, n, i, j) (matrix)[(size_t)(i) * (n) + (size_t)(j)]
