/* A map for each group, turned to match the common one. */
#pragma once

#include "methods/scaling/ssa/facets.h"
#include "methods/scaling/stress/search.h"

mw_status mw_compare_groups(mw_run *run, const mw_items *items, const mw_map *common,
                            const mw_region_plan *plan, int iterations);
