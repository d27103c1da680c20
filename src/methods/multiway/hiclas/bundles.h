/* Bundles can be renumbered without changing a model. Those that a constraint names stay put. */
#pragma once

#include "methods/multiway/hiclas/work.h"

/* The largest first. */
void mw_hc_order_bundles(hc_work *work);

/* Numbers the bundles so that they differ least from those of `target`. */
mw_status mw_hc_align_bundles(hc_work *work, const hc_model *target);
