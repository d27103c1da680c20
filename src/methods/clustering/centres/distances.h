/* Squared distances from rows to a few targets, such as centres. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"
#include "numeric/vectors.h"

enum { MW_TARGETS_AT_ONCE = 8, MW_ROWS_AT_ONCE = 8 };

/* Room for targets as columns, with a stride that is a multiple of MW_TARGETS_AT_ONCE. */
static inline mw_status mw_new_targets(mw_run *run, size_t n_dimensions, size_t count,
                                       mw_matrix *targets)
{
    const size_t n_groups = (count + MW_TARGETS_AT_ONCE - 1) / MW_TARGETS_AT_ONCE;
    MW_TRY(mw_scratch_matrix(run, n_dimensions, n_groups * MW_TARGETS_AT_ONCE, targets));
    targets->n_columns = count;
    return MW_OK;
}

static inline void mw_set_target(mw_matrix targets, size_t target, const double *point)
{
    for (size_t j = 0; j < targets.n_rows; j++)
        mw_row(targets, j)[target] = point[j];
}

/* Fills a row of `targets.stride` distances for each of the rows listed in `which`, or without it
 * for each of the first `count`. */
MW_DECLARE_KERNEL(void, mw_distances_to_targets,
                  (mw_matrix rows, const int32_t *which, size_t count, mw_matrix targets,
                   double *distances));

/* The clusters in which a point of this mass would add no more than `bound` to the sum of squares.
 */
MW_DECLARE_KERNEL(size_t, mw_count_cheaper,
                  (const double *distances, const double *masses, size_t n_clusters, double mass,
                   double bound));

/* sum += weight (x - origin). */
static inline void mw_add_offset(double weight, const double *x, const double *origin,
                                 double *restrict sum, size_t count)
{
    for (size_t j = 0; j < count; j++)
        sum[j] += weight * (x[j] - origin[j]);
}
