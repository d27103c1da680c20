/* The numbers of clusters to try, and the choice among them by Calinski and Harabasz (1974). */
#pragma once

#include "methods/clustering/cases/cases.h"

/* The option row, for a method whose options have the field `mw_sizes k`. */
#define MW_K_OPTION(type)                                                                          \
    {                                                                                              \
        "k", "The number of clusters, or a range from which to choose it", MW_FIELD(type, k),      \
            .fallback = "2:10", .min = 1, .max = 100000                                            \
    }

typedef struct mw_size_score {
    double loss;
    double explained; /* the share of the sum of squares, in the metric that was fitted */
} mw_size_score;

typedef struct mw_candidates {
    size_t count, chosen;
    mw_partition *partitions; /* in rising order of size */
    mw_size_score *scores;
} mw_candidates;

/* Makes room for each size. Those above the number of distinct cases are dropped with a warning,
 * or fail if no other is left. */
mw_status mw_list_candidates(mw_run *run, const mw_cases *cases, mw_sizes sizes,
                             mw_candidates *candidates);

/* Sets `chosen` from the scores, and the statistics `k` and `loss`. */
mw_status mw_choose_candidate(mw_run *run, const mw_cases *cases, mw_candidates *candidates);

/* With several sizes: the table `selection`, its view and a finding. */
mw_status mw_report_candidates(mw_run *run, const mw_cases *cases, const mw_candidates *candidates);
