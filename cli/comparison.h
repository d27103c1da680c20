/* How far two results agree, in whatever both have: a partition, components or maps. */
#pragma once

#include "core/run.h"

/* Adds findings and statistics to the run's result. Rows are matched by their labels. Fails if
 * there is nothing to compare. */
mw_status compare_results(mw_run *run, const mw_result *first, const mw_result *second);
