/* The first weights, which a single object cannot have by itself (the paper's Algorithm 1). */
#pragma once

#include "methods/clustering/cosa/subspace.h"

typedef struct mw_cosa_beginning {
    mw_subspace *subspaces; /* of each object's neighbourhood */
    int32_t *leader;        /* the first object of each one's subcluster; itself, but for BIRCH */
    size_t n_subclusters;
    double threshold; /* that BIRCH used */
} mw_cosa_beginning;

mw_status mw_begin_cosa(mw_run *run, const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                        mw_cosa_beginning *beginning);
