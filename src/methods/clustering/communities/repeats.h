/* Loops and repeated edges: counting them, and dropping them. */
#pragma once

#include "methods/clustering/communities/input.h"
#include "methods/clustering/communities/network.h"

typedef struct mw_census {
    size_t n_loops;
    size_t n_repeats; /* edges that join a pair again, in either direction */
} mw_census;

/* Builds the network, after making `graph` simple if the options ask for that. */
mw_status mw_prepare_network(mw_run *run, const mw_data *data,
                             const mw_communities_options *options, mw_graph *graph,
                             mw_network *network, mw_census *found);

/* What was done with directions, loops and repeats: for the procedure, and for the findings. */
mw_status mw_report_graph(mw_run *run, const mw_graph *graph, mw_census found, bool simplified);
mw_status mw_report_census(mw_run *run, const mw_graph *graph, mw_census found, bool simplified);
