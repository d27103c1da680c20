/* Many models see a series only through some statistics: a class is estimated from their weighted
 * sums, and its log density is linear in them. They have a row for each statistic and a column for
 * each series, so that both products fill whole registers. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* Replaces a scratch matrix with a row for each series by one in that layout. */
mw_status mw_lay_out_statistics(mw_run *run, mw_matrix *statistics);

/* C += AB', for a few long rows. */
MW_DECLARE_KERNEL(void, mw_add_row_products, (mw_matrix a, mw_matrix b, mw_matrix c));
