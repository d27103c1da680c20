/* The doubled space. With principal coordinates f and g, and the cross term c_k, dimension k
 * becomes a plane in which a row lies at (f, 0) and a column at (c_k g, sqrt(1 - c_k^2) g). */
#pragma once

#include "methods/scaling/correspondence/solution.h"
#include "methods/scaling/filters/filters.h"

typedef struct mw_doubled_space {
    mw_labels labels; /* the rows', and then the columns' */
    mw_labels of_side[2];
    mw_matrix points;
    mw_matrix between; /* the distance from each row to each column */
} mw_doubled_space;

/* Also adds the coordinates, the angles and all distances to the result. */
mw_status mw_double_space(mw_run *run, const mw_counts *counts, mw_filters_cross_term cross_term,
                          mw_doubled_space *space);

/* A table with a row for each label and a column for each name. NaN becomes an empty cell. */
mw_status mw_add_distances(mw_run *run, const char *name, mw_labels labels, mw_labels names,
                           mw_matrix distances);

/* The column `set`, for a table of all points. */
mw_status mw_add_sets(mw_run *run, const mw_doubled_space *space);
