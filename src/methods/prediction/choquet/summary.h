/* What a model says of the criteria, in tables, charts and words. */
#pragma once

#include "methods/prediction/choquet/utility.h"

/* The tables `shapley`, `interactions` and `weights`. Mobius values beyond `k` are written as 0. */
mw_status mw_report_measure(mw_run *run, const mw_utility *model, mw_labels criteria, size_t k);

/* The table `thresholds`, and a warning if the order of the classes was inferred. */
mw_status mw_report_grading(mw_run *run, const mw_grading *grading,
                            const mw_ordered_target *target);
