/* Two clusters, by scoring and cutting in turn (section 2.3 of the paper). */
#pragma once

#include "methods/clustering/partition/partition.h"
#include "methods/prediction/dual_scaling/scoring.h"

/* Keeps the most typical of the starts, and adds the table `starts`. `model` comes as for
 * mw_learn_dual_model, and some variable must vary. */
mw_status mw_cluster_by_dual_scaling(mw_run *run, const mw_dual_model *model, mw_coded_rows cases,
                                     int iterations, mw_partition *partition);
