/* Writing a fit of INDSCAL or INDCLUS. */
#pragma once

#include "methods/scaling/sources/model.h"

/* The table of the objects, with its view and findings. */
mw_status mw_report_common_space(mw_run *run, const mw_sources *sources, const mw_source_fit *fit);
mw_status mw_report_common_clusters(mw_run *run, const mw_sources *sources,
                                    const mw_source_fit *fit);

/* The table of the weights, and `sources` with each one's fit. */
mw_status mw_report_source_weights(mw_run *run, const mw_source_model *model,
                                   const mw_sources *sources, const mw_source_fit *fit);

mw_status mw_add_source_fits_view(mw_run *run);

/* The table `trajectories`: the weights of single times on the fixed structure. */
mw_status mw_report_weight_trajectories(mw_run *run, const mw_source_model *model,
                                        const mw_sources *single_times, const mw_source_fit *fit);
