/* The regions of the items' map: those of facets, and rings around one item. */
#pragma once

#include "methods/scaling/ssa/input.h"
#include "methods/scaling/ssa/panels.h"

typedef struct mw_facet {
    const char *name;
    mw_factor factor;
    mw_region_shape best; /* set by mw_report_regions */
} mw_facet;

typedef struct mw_region_plan {
    size_t n_facets;
    mw_facet *facets;
    int32_t centre;  /* an item, or MW_MISSING_CODE */
    mw_labels rings; /* their names */
} mw_region_plan;

/* Without --facets, every column of text that sorts the items into a few levels is one. */
mw_status mw_plan_regions(mw_run *run, const mw_items *items, const mw_ssa_options *options,
                          mw_region_plan *plan);

/* Fits and reports them. A map of one dimension has none. */
mw_status mw_report_regions(mw_run *run, const mw_items *items, mw_matrix map,
                            mw_region_plan *plan);

/* For a group's panel: the first facet in its best shape, or without facets the rings. */
mw_status mw_fit_leading_regions(mw_run *run, const mw_region_plan *plan, mw_ssa_panel *panel);
void mw_name_leading_regions(const mw_region_plan *plan, mw_panels *panels);
