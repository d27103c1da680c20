/* Maps of the items side by side, each with the boundaries of its regions. */
#pragma once

#include "core/result.h"
#include "methods/scaling/ssa/partition.h"

typedef struct mw_ssa_panel {
    mw_matrix map;      /* a row for each item, which is NaN if it is not on the map */
    mw_regions regions; /* their count is 0 if there are none */
} mw_ssa_panel;

typedef struct mw_panels {
    const char *column; /* that names each row's panel; NULL if there is but one */
    mw_labels names;
    const mw_ssa_panel *panel;
    const mw_mode *items;
    mw_labels levels;            /* that the regions stand for */
    const int32_t *level_of;     /* each item; NULL for rings, where it is that of its region */
    const char *level_title;     /* what the levels are levels of */
    const char *points, *curves; /* the names of the two tables */
    const char *title, *caption;
    bool hides_labels;
} mw_panels;

/* Adds the table of curves and the view, and begins the table of points, with a row for each panel
 * and each item. The caller may add columns to it. */
mw_status mw_report_panels(mw_run *run, const mw_panels *panels);

/* The item in a row of that table. */
size_t mw_item_in_row(const mw_panels *panels, size_t row);
