/* A neighbourhood function in low rank. The wider the kernel, the fewer dimensions it spans: about
 * ten of a 20x20 map's 400 at the start, and never more than the nodes that have points. */
#pragma once

#include "methods/multiway/tsom/map.h"

/* R = Q'F, nearly. Q's rows are orthonormal, so F x keeps the distances between vectors R x. */
mw_status mw_tsom_factorise(mw_run *run, const mw_tsom_neighbourhood *r, mw_float_matrix *q,
                            mw_float_matrix *f);

/* The room that it needs for them. */
mw_status mw_tsom_new_factors(mw_run *run, const mw_tsom_map *map, mw_float_matrix *q,
                              mw_float_matrix *f);
