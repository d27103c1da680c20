/* Learning an ensemble, on all cases and in the folds. */
#pragma once

#include "methods/prediction/fold_change/rules.h"

typedef struct mw_fc_problem {
    mw_fc_profiles profiles;
    mw_classes classes;
    bool has_pairs, has_rays, is_conjunction;
    bool searches_threshold;
    double threshold; /* otherwise */
    size_t size;
} mw_fc_problem;

/* The ensemble has fewer rules than the size if no more are of use. With `folds`, which may be
 * NULL, it also sets `held_out`. */
mw_status mw_fc_learn(mw_run *run, const mw_fc_problem *problem, const mw_folds *folds,
                      mw_fc_ensemble *ensemble, mw_verdicts *held_out);
