/* The points on their principal plane. */
#pragma once

#include "methods/clustering/cases/cases.h"

typedef struct mw_plane {
    mw_matrix axes;   /* two columns, with a row for each of the points' columns */
    mw_matrix places; /* two columns, with a row for each point */
    double variance[2], share[2];
} mw_plane;

/* The axes of large data come from an even sample. */
mw_status mw_find_plane(mw_run *run, const mw_cases *cases, mw_plane *plane);

/* The table `coordinates`, for profiles also `categories`, and their map, coloured by `clusters`.
 * `curves` names a table of lines to draw on it, or is NULL. */
mw_status mw_report_plane(mw_run *run, const mw_cases *cases, const mw_plane *plane,
                          const char *curves);
