/* The steps of the member level: equations 3 to 7. `maps` has a map for each mode of `x`. */
#pragma once

#include "methods/multiway/tsom/cube.h"
#include "methods/multiway/tsom/map.h"

/* An M step from the present winners, then an E step that moves the points of every map. */
mw_status mw_tsom_epoch(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps, double sigma);

/* The shape of the reference array W, which has a value for each combination of nodes. */
mw_tsom_cube mw_tsom_reference_shape(const mw_tsom_map *maps, int n_modes);

/* An M step alone, which fills `w`. */
mw_status mw_tsom_estimate_references(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                      double sigma, const mw_tsom_cube *w);

/* Equation 6: fills `means` with each row's weighted mean around the nodes of the other maps. */
mw_status mw_tsom_smooth_over_items(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                    double sigma, const mw_tsom_cube *means);

/* An E step for the members alone, who need not be those that `w` came from; `counts` has those by
 * node. */
mw_status mw_tsom_place_members(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                double sigma, const mw_tsom_cube *w, const double *counts);
