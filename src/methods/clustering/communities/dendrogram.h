#pragma once

#include "methods/clustering/communities/network.h"

/* RG_BuildDendrogram and RG_ExtractClusters (the paper's Figs. 4 and 5): joins clusters until none
 * has a neighbour, and gives the level with the highest modularity. See greedy.h for `sample_size`.
 */
mw_status mw_cut_greedy_dendrogram(mw_run *run, const mw_network *network, int sample_size,
                                   int32_t *cluster);
