#pragma once

#include "methods/multiway/tsom/survey.h"
#include "methods/multiway/tsom/tsom.h"

/* The size of each mode's map. Records in the result those that the options left open. */
mw_status mw_tsom_choose_grids(mw_run *run, const mw_tsom_survey *survey,
                               const mw_tsom_options *options, mw_grid *grids);
