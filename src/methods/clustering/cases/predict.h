/* Assigning new cases to fitted clusters. */
#pragma once

#include "methods/clustering/cases/cases.h"
#include "methods/clustering/centres/exchange.h"

/* Saves the model. A new case goes where a little of its mass would raise the criterion least,
 * which for the sum of squares is the nearest centre. */
mw_status mw_save_clusters(mw_run *run, const mw_cases *cases, const mw_partition *partition,
                           const mw_centres *centres, mw_criterion criterion);

mw_status mw_assign_new_cases(mw_run *run, const mw_data *data, const void *options);

extern const mw_output mw_assignment_outputs[];

#define MW_ASSIGNMENT_ACTION                                                                       \
    {                                                                                              \
        .work = mw_assign_new_cases, .forms = MW_TAKES_TABLE,                                      \
        .options_size = sizeof(mw_common_options), .outputs = mw_assignment_outputs                \
    }
