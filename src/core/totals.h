/* A row or column that is the total of the others would distort an analysis. */
#pragma once

#include "core/frame.h"

/* For a table of counts: fails at any such row or column, unless --keep-totals was given, which the
 * ability MW_READS_COUNTS brings. */
mw_status mw_refuse_totals(mw_run *run, const mw_frame *frame);

/* For any table, and so part of mw_read_frame: fails at a last row that is also called a total. */
mw_status mw_refuse_total_row(mw_run *run, const mw_frame *frame);
