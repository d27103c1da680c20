/* The efforts `default` and `best`: core groups, found and refined by multilevel runs. */
#pragma once

#include "methods/clustering/communities/ensemble.h"

/* Fills `ensemble` with `size` independent runs, or with as many as they call for if that is 0, and
 * recombines them. */
mw_status mw_search_by_default(mw_run *run, const mw_network *network, size_t size,
                               mw_ensemble *ensemble, int32_t *cluster);

/* Recombines `solution` with new, independent searches until `deadline`, on mw_now()'s clock, or
 * until they have long stopped differing from it, which sets `*settled`. */
mw_status mw_keep_improving(mw_run *run, const mw_network *network, double deadline,
                            double seconds_a_search, mw_solution *solution, bool *settled);
