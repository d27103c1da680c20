/* What `ward` and `kmeans` both say about the partition that they chose. */
#pragma once

#include "methods/clustering/cases/sizes.h"
#include "methods/clustering/partition/profiles.h"
#include "methods/clustering/partition/stability.h"

#define MW_CASE_OUTPUTS                                                                            \
    {"clusters", "Each case's cluster and, with --bootstrap, how reliably it stays there"},        \
        {"classes", "Each cluster's size, share of the mass and sum of squares"},                  \
        {"centres", "Each cluster's means, in the units of the input"},                            \
        {"selection", "With a range of --k: the loss and the index of each size"},                 \
        {"coordinates", "Each case on the principal plane"}, {"starts", "The loss of each start"}, \
        MW_STABILITY_OUTPUTS, MW_PROFILE_OUTPUTS

/* The part of a bootstrap's plan that does not depend on the method. */
mw_stability mw_plan_stability(const mw_cases *cases, const mw_candidates *candidates,
                               mw_resampling resampling);

/* The tables `clusters`, `classes` and `centres`, the statistics `fit`, `within_ss` and `total_ss`,
 * and the first finding. `centres` are those of the chosen partition. */
mw_status mw_report_clusters(mw_run *run, const mw_cases *cases, const mw_stability *stability,
                             const mw_centres *centres);

/* The choice of size, the stability, and the profiles on the unused columns. */
mw_status mw_report_validation(mw_run *run, const mw_cases *cases, const mw_candidates *candidates,
                               const mw_stability *stability);
