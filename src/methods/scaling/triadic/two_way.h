/* Whether triads add anything: the map of the pairs, matched to that of the triples. */
#pragma once

#include "methods/scaling/stress/search.h"
#include "methods/scaling/triadic/cube.h"

/* The cube's orders have been averaged. `has_repeats` says that its triples (i, i, j) hold data. */
mw_status mw_compare_with_pairs(mw_run *run, const mw_cube *cube, bool has_repeats,
                                const mw_map *triadic, int iterations);
