/* The hierarchical tensor SOM (Ishibashi, Shinriki, Isogai and Furukawa 2016): linked maps of the
 * members, items and groups of a survey. docs/methods/tsom.md describes it. */
#pragma once

#include "manyway/manyway.h"

typedef struct mw_tsom_options {
    mw_common_options common;
    /* A zeroed grid is 20x20, or for three or more modes, a size that suits the mode's levels. */
    mw_grid member_map, item_map, other_maps;
    mw_grid group_map;
    int epochs;
    double sigma_start, sigma_end;
    const mw_data *item_info; /* may be NULL */
    bool validate;
} mw_tsom_options;

MW_DECLARE_METHOD(tsom);
