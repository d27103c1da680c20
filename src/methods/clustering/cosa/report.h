/* What each cluster of the chosen cut agrees on. */
#pragma once

#include "methods/clustering/cosa/subspace.h"

/* The tables of weights and centres, their views and findings, and the statistic `loss`. */
mw_status mw_report_subspaces(mw_run *run, const mw_tensor *tensor, const mw_cosa_panel *panel,
                              const mw_cosa_settings *settings, const mw_partition *cut);
