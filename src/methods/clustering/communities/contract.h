/* Making a coarser network of a partition. */
#pragma once

#include "methods/clustering/communities/network.h"

/* The network whose vertices are the first `n_clusters` clusters; later ones must have no arcs. */
mw_status mw_contract_network(mw_run *run, const mw_network *fine, const int32_t *cluster,
                              int32_t n_clusters, mw_network *coarse);
