#pragma once

#include "methods/clustering/communities/describe.h"
#include "methods/clustering/communities/input.h"

/* The statistics, findings, tables and views of a partition. */
mw_status mw_report_communities(mw_run *run, const mw_edges *edges,
                                const mw_description *description);
