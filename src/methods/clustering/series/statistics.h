/* Many models see a series only through some statistics: a class is estimated from their weighted
 * sums, and its log density is linear in them. They have a row for each statistic and a column for
 * each series, so that both products fill whole registers. */
#pragma once

#include "numeric/skinny.h"

/* Replaces a scratch matrix with a row for each series by one in that layout. */
mw_status mw_lay_out_statistics(mw_run *run, mw_matrix *statistics);

/* `weights` and `sums` have a row for each class. */
mw_status mw_sum_statistics(mw_run *run, mw_matrix weights, mw_matrix statistics, mw_matrix *sums);

/* Adds to `log_densities`; they and `factors` have a row for each class. */
static inline void mw_score_statistics(const mw_run *run, mw_matrix factors, mw_matrix statistics,
                                       mw_matrix log_densities)
{
    mw_add_skinny(run, MW_A_B, factors, statistics, true, log_densities);
}

/* C += AB', for a few long rows. */
MW_DECLARE_KERNEL(void, mw_add_row_products, (mw_matrix a, mw_matrix b, mw_matrix c));
