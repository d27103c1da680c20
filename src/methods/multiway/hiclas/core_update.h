#pragma once

#include "methods/multiway/hiclas/work.h"

/* Gives each free cell of the core, and each set of equal cells, its best value, in a few rounds or
 * until nothing is gained. */
mw_status mw_hc_update_core(hc_work *work, bool to_convergence);
