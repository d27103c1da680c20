/* From the options to a partition. */
#pragma once

#include "methods/clustering/communities/communities.h"
#include "methods/clustering/communities/ensemble.h"

/* For `best` this is the search that mw_keep_improving() goes on from. `ensemble` gets the
 * independent runs, and stays empty for a search that makes only one. */
mw_status mw_search_communities(mw_run *run, const mw_network *network,
                                const mw_communities_options *options, mw_ensemble *ensemble,
                                mw_solution **solution);

/* Adds the search to the result's procedure and options. */
mw_status mw_report_community_search(mw_run *run, const mw_network *network,
                                     const mw_communities_options *options,
                                     const mw_ensemble *ensemble);
