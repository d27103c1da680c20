/* The result of a Tucker analysis. */
#pragma once

#include "methods/multiway/tucker/ranks.h"
#include "methods/multiway/tucker/tucker.h"

/* `fit` is rotated. Moves the scale from its core to its first mode. */
mw_status mw_write_tucker(mw_run *run, const mw_tucker_options *options, const mw_prepared *array,
                          const mw_cells *x, const mw_tucker_ranks *list, const mw_tucker_fit *fit);
