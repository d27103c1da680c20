#pragma once

#include "methods/multiway/tsom/cube.h"
#include "methods/multiway/tsom/map.h"

/* The sum over the observed cells of the squared difference from W at the cell's winners. */
mw_status mw_tsom_squared_error(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                const mw_tsom_cube *w, double *sum);
