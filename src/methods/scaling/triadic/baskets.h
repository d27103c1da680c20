/* Baskets: for each source, such as a shopper, the objects that it holds. */
#pragma once

#include "methods/scaling/triadic/cube.h"

/* Whether the data are a table of zeros and ones, or two columns: the basket and the object. */
mw_status mw_holds_baskets(mw_run *run, const mw_data *data, bool *holds_baskets);

/* Counts the baskets that hold each triple, and adds the tables `conditional` and `marginal`. With
 * `takes_amounts`, any positive cell is a presence. */
mw_status mw_count_baskets(mw_run *run, const mw_data *data, bool takes_amounts, mw_cube *cube);
