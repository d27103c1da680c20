/* Cross-validation: choosing k, and setting the models against each other. */
#pragma once

#include "methods/prediction/choquet/utility.h"

/* A kind of model whose k is still to be chosen from a range. */
typedef struct mw_utility_plan {
    mw_utility_kind kind;
    size_t least_k, most_k;
} mw_utility_plan;

/* Sets the plan's k to the one with the least error in folds of these rows. `errors`, unless NULL,
 * receives the RMSE of each k in a range. */
mw_status mw_choose_additivity(mw_run *run, const mw_utility_problem *problem, mw_row_choice rows,
                               mw_utility_plan *plan, double *errors);

/* --cv: adds the table `comparison`, and assesses the plan's own model. */
mw_status mw_compare_models(mw_run *run, const mw_utility_problem *problem,
                            const mw_utility_plan *plan, const mw_choquet_options *options);
