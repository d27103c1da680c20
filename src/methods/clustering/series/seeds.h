/* Partitions to start from, found on a sketch of the series: a few numbers for each. */
#pragma once

#include "methods/clustering/centres/points.h"
#include "methods/clustering/series/mixture.h"

/* From here on starts are dear, and optima few. */
enum { MW_MANY_SERIES = 1000 };

/* The sketches of all the mixture's models, side by side. */
mw_status mw_sketch_series(mw_run *run, const mw_series_mixture *mixture, size_t most_classes,
                           mw_matrix *sketch);

/* The kinds take turns: k-means on the sketch; on a rescaled one; a deal of equal shares, which
 * outliers cannot spoil; and on a rescaled one again. */
mw_status mw_seed_partition(mw_run *run, mw_points sketch, size_t turn, mw_partition *partition);

/* Moves a part of `class`, found in the same way, to the partition's last class. */
mw_status mw_split_class(mw_run *run, mw_points sketch, size_t turn, size_t class,
                         mw_partition *partition);
