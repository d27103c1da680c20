/* Choosing among ranks and types of model (Ceulemans and Van Mechelen 2005). */
#pragma once

#include "core/starts.h"
#include "methods/multiway/hiclas/work.h"

typedef struct hc_trial {
    hc_shape shape;
    mw_best_start best;
} hc_trial;

static inline double hc_trial_loss(const hc_trial *trial)
{
    return trial->best.outcomes[trial->best.start].loss;
}

/* Adds the table `selection`. `problem` is that of any of the trials. */
mw_status mw_hc_select(mw_run *run, const hc_problem *problem, const hc_trial *trials, size_t count,
                       size_t *chosen);
