/* Plain k-means on coordinates. A partition comes with its `n_clusters` and room for its units. At
 * least as many points must have mass, and no cluster ends empty. */
#pragma once

#include "core/starts.h"
#include "methods/clustering/centres/points.h"

/* One start, from the run's random stream. `outcome` comes with its `limit` on the rounds of
 * Lloyd's method; its loss is the within-cluster sum of squares. */
mw_status mw_start_kmeans(mw_run *run, const mw_points *points, mw_partition *partition,
                          mw_iteration *outcome);

/* The same descent, from the partition as it is. */
mw_status mw_improve_kmeans(mw_run *run, const mw_points *points, mw_partition *partition,
                            mw_iteration *outcome);
