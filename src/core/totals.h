/* A row or column that is the total of the others would distort an analysis. */
#pragma once

#include "core/frame.h"

/* For a table of counts: fails at any such row or column, at a row called a subtotal that is one,
 * and at the base of percentages, unless --keep-totals (from MW_READS_COUNTS) was given. */
mw_status mw_refuse_totals(mw_run *run, const mw_frame *frame);

/* For counts in long form: fails at a category that is called a total, and holds half of all. */
mw_status mw_refuse_total_level(mw_run *run, const mw_data *data, const char *name,
                                const mw_factor *factor, const double *counts);

/* For any table, and so part of mw_read_frame: fails at a last row that is also called a total. */
mw_status mw_refuse_total_row(mw_run *run, const mw_frame *frame);
