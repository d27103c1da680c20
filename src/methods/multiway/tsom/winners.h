/* The E step that all maps share. */
#pragma once

#include "methods/multiway/tsom/cube.h"
#include "methods/multiway/tsom/map.h"

/* A point's score at a node is the node's offset plus the product of the point and its vector. */
typedef struct mw_tsom_scoring {
    mw_float_matrix vectors;
    float *offsets;       /* NULL for zeros */
    const double *counts; /* of the points that the vectors came from, by node */
} mw_tsom_scoring;

/* Moves each of the map's points to the node where it scores highest. Overwrites the scoring. */
mw_status mw_tsom_find_winners(mw_run *run, mw_float_matrix points, mw_tsom_scoring scoring,
                               const mw_tsom_map *map);

/* The same for the rows of `data` multiplied by `factors`, which are made a block at a time. */
mw_status mw_tsom_find_projected_winners(mw_run *run, const mw_tsom_cube *data,
                                         const mw_float_matrix *factors, mw_tsom_scoring scoring,
                                         const mw_tsom_map *map);
