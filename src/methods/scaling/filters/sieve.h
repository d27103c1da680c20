/* Filters on the distances between rows and columns, and the clusters that remain. */
#pragma once

#include "methods/clustering/partition/partition.h"
#include "methods/scaling/filters/space.h"

/* Each gives the distances with NaN for those that fail, and reports its rule. */
mw_status mw_filter_by_percentile(mw_run *run, const mw_doubled_space *space, double percentile,
                                  mw_matrix *kept);
mw_status mw_filter_by_rank(mw_run *run, const mw_doubled_space *space, size_t n_nearest,
                            mw_matrix *kept);

/* The tables `filtered` and `links`. */
mw_status mw_report_links(mw_run *run, const mw_doubled_space *space, mw_matrix kept);

/* The table `minima`. */
mw_status mw_report_minima(mw_run *run, const mw_doubled_space *space);

/* The groups of points that chains of kept distances join. */
mw_status mw_join_linked(mw_run *run, mw_matrix kept, mw_partition *partition);
