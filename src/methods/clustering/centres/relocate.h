/* The step that Lloyd's method cannot take: merging two clusters so as to split a third. */
#pragma once

#include "methods/clustering/centres/points.h"

/* Where a cluster is first cut, across the line from its centre to its farthest member. */
typedef enum mw_first_cut {
    MW_CUT_AT_CENTRE, /* parts two clusters that share a centre */
    MW_CUT_HALFWAY,   /* parts a few outlying points from the rest */
} mw_first_cut;

/* Makes in `centres->means` every such trade that lowers the loss. `reach` is from mw_run_lloyd. */
mw_status mw_relocate_centres(mw_run *run, const mw_points *points, const mw_partition *partition,
                              const double *reach, mw_first_cut first_cut, mw_centres *centres,
                              bool *has_moved);
