/* Signs that fitted weights mean little. */
#pragma once

#include "methods/prediction/choquet/utility.h"

/* `scores` are the model's, for all rows. Also adds the statistic `free_weights`. */
mw_status mw_warn_of_doubtful_weights(mw_run *run, const mw_utility_problem *problem,
                                      mw_utility_kind kind, const mw_utility *model,
                                      const double *scores);
