/* Convex-hull model selection, or CHull (Ceulemans and Kiers 2006): among the models on the lower
 * hull of loss against complexity, the one after which the loss levels off most sharply. */
#pragma once

#include "core/run.h"

typedef struct mw_hull {
    size_t chosen;
    bool has_elbow;   /* otherwise `chosen` is merely the simplest model with the least loss */
    int32_t *on_hull; /* 1 or 0 for each model */
    /* The gain per unit of complexity before a model over that after it. NaN off the hull, at its
     * ends, and for a perfect fit. */
    double *scree_ratio;
} mw_hull;

/* Takes one model or more, in any order, with losses that are not negative. The ends of the hull
 * have no ratio, so add an empty model to let the simplest one be chosen. A last model that more
 * complex ones fail to improve on does count: outright if its loss is 0, and otherwise as if they
 * had gained 1% of its loss. */
mw_status mw_select_by_hull(mw_run *run, const double *complexity, const double *loss, size_t count,
                            mw_hull *hull);
