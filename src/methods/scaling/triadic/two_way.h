/* Whether triads add anything: the map of the pairs, matched to that of the triples. */
#pragma once

#include "methods/scaling/stress/search.h"
#include "methods/scaling/triadic/cube.h"

/* The cube is symmetric by now. With `uses_repeats` a pair's proximity is that of its triples
 * (i, i, j) and (i, j, j), and otherwise the mean over all third objects. */
mw_status mw_compare_with_pairs(mw_run *run, const mw_cube *cube, bool uses_repeats,
                                const mw_map *triadic, int iterations);
