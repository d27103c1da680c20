/* The tree beside the data, and on their plane. */
#pragma once

#include "methods/clustering/cases/cases.h"
#include "methods/clustering/tree/tree.h"

mw_status mw_add_ward_heatmap(mw_run *run, const mw_cases *cases, const mw_crown *crown);

mw_status mw_add_ward_plane(mw_run *run, const mw_cases *cases, const mw_crown *crown);
