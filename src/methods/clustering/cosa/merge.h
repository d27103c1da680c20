/* The tree: merge the closest two clusters, and weigh the new one anew (Algorithm 2). */
#pragma once

#include "methods/clustering/cosa/start.h"

/* It works in the subspaces of the beginning, whose weights are then lost. */
mw_status mw_grow_cosa_tree(mw_run *run, const mw_cosa_panel *panel,
                            const mw_cosa_settings *settings, const mw_cosa_beginning *beginning,
                            mw_tree *tree);
