/* The weights that fit scores best, as a quadratic programme. */
#pragma once

#include "methods/prediction/choquet/measure.h"

typedef struct mw_weight_rules {
    mw_choquet_model model;
    size_t k; /* the Mobius transform is 0 for larger subsets */
    bool is_monotone;
    bool is_bounded;  /* all weights lie from 0 to 1 */
    bool is_anchored; /* with both of those: no criterion weighs 0, and all weigh 1 */
    double smoothing;
} mw_weight_rules;

/* How many weights are free, that of the empty set included. */
size_t mw_count_free_weights(size_t n_criteria, size_t k);

/* Minimises the mean squared error plus `smoothing` times the roughness: the sum over pairs of
 * criteria of the mean squared second difference of the weights, which is 0 if they are additive.
 * Scores should lie about 0 to 1. */
mw_status mw_fit_weights(mw_run *run, const mw_weight_rules *rules, mw_matrix degrees,
                         const double *scores, double *weights);
