/* The loops over the series that shares and weights add to a round. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* Fills each row of `values` with the first element of that row of `from`. */
MW_DECLARE_KERNEL(void, mw_fill_rows, (mw_matrix from, mw_matrix values));

MW_DECLARE_KERNEL(double, mw_sum_memberships, (const double *memberships, size_t count));

MW_DECLARE_KERNEL(void, mw_find_column_maxima, (mw_matrix values, double *maxima));

/* The sum of weight x (log_density - log membership), for memberships above 0. */
MW_DECLARE_KERNEL(double, mw_weigh_log_densities,
                  (const double *weights, const double *log_densities, const double *memberships,
                   size_t count));

/* Multiplies the memberships by the weights. Returns their former sum where weights are above 0. */
MW_DECLARE_KERNEL(double, mw_weigh_memberships,
                  (const double *weights, double *memberships, size_t count));
