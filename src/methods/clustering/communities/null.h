/* --null: how much modularity the same search finds in random graphs with the same degrees. */
#pragma once

#include "methods/clustering/communities/input.h"

typedef struct mw_null {
    size_t count; /* fewer than were asked for if the time ran out */
    double *modularity;
} mw_null;

mw_status mw_search_null_graphs(mw_run *run, const mw_edges *edges,
                                const mw_communities_options *options, mw_null *null);

mw_status mw_report_null_graphs(mw_run *run, const mw_null *null, double observed);
