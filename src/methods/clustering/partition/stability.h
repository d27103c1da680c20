/* The stability of partitions under the bootstrap (Hennig 2007; Mucha 2014). */
#pragma once

#include "manyway/resampling.h"
#include "methods/clustering/partition/partition.h"

/* The option row, for a method whose options have the field `mw_resampling resampling`. */
#define MW_RESAMPLING_OPTION(type)                                                                 \
    {                                                                                              \
        "resampling",                                                                              \
            "What --bootstrap does: reweight the cases softly, or draw with replacement",          \
            MW_FIELD(type, resampling), .fallback = "soft", MW_CHOICES("soft", "ordinary")         \
    }

#define MW_STABILITY_OUTPUTS                                                                       \
    {"stability", "With --bootstrap: each cluster's mean Jaccard index, and a verdict"},           \
    {                                                                                              \
        "agreement", "With --bootstrap: the mean adjusted Rand and Jaccard index for each K"       \
    }

typedef struct mw_stability {
    /* The caller sets these. */
    const mw_partition *partitions; /* one for each K */
    size_t n_partitions, chosen;
    mw_resampling resampling;
    const double *frequencies; /* optional: the whole number of cases that each unit stands for */
    /* Clusters the units again, as a task, with each one's weight multiplied by its `multiplier`.
     * `partitions` come sized like the fitted ones; `n_clusters` may be lowered. A unit whose
     * multiplier is 0 was not drawn, and may be left in any cluster. */
    mw_status (*refit)(mw_run *run, const void *problem, const double *multipliers,
                       mw_partition *partitions);
    const void *problem;

    /* Means over the replicates; NaN for a cluster or unit that none of them drew. */
    size_t n_replicates;   /* 0 without --bootstrap */
    double *adjusted_rand; /* of each partition */
    double **jaccard;      /* of each cluster of each partition */
    double *reliability;   /* how often a unit stayed with its cluster of the chosen partition */
} mw_stability;

/* Runs --bootstrap replicates. Without any, this and the next two calls do nothing. */
mw_status mw_assess_stability(mw_run *run, mw_stability *stability);

/* Adds `reliability` to the table that was begun last, which is `clusters`. */
mw_status mw_add_reliability_column(mw_run *run, const mw_stability *stability);

/* The tables of MW_STABILITY_OUTPUTS with their views, the statistics `jaccard`, `adjusted_rand`
 * and `stable_clusters`, and a finding that says which clusters are stable. */
mw_status mw_report_stability(mw_run *run, const mw_stability *stability);
