/* The choice among models of several ranks. */
#pragma once

#include "methods/multiway/components/preparation.h"
#include "numeric/hull.h"

typedef struct mw_candidates {
    size_t count;
    const double *complexity, *loss;
    /* A model just past the most complex, against which that one is judged. It cannot be chosen,
     * and a complexity of 0 says that there is none. */
    double next_complexity, next_loss;
} mw_candidates;

/* Chooses by the convex hull, on which the simplest model is judged against the means alone. */
mw_status mw_choose_model(mw_run *run, const mw_prepared *array, const mw_candidates *models,
                          mw_hull *hull);

/* Adds loss, fit, on_hull, scree_ratio and chosen to the table `selection`, and a warning if the
 * hull has no elbow. */
mw_status mw_add_selection_columns(mw_run *run, const double *loss, size_t count, double total_ss,
                                   const mw_hull *hull);
