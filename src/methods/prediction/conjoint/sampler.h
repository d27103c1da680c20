/* The Gibbs sampler of section 2.2, with its conditionals corrected. */
#pragma once

#include "methods/prediction/conjoint/respondents.h"

/* shares ~ Dirichlet(1, ..., 1), mu ~ N(0, mean_variance I), H ~ IW(wishart_df, wishart_scale I),
 * and sigma^2 ~ IG(noise_shape, noise_scale). */
typedef struct mw_conjoint_priors {
    double mean_variance, wishart_df, wishart_scale, noise_shape, noise_scale;
} mw_conjoint_priors;

/* For standardised ratings. Respondents of one class are expected to differ by a quarter of the
 * ratings' variance, spread over the terms, with the weight of a few respondents. */
static inline mw_conjoint_priors mw_default_conjoint_priors(size_t n_terms)
{
    return (mw_conjoint_priors){1, (double)n_terms + 5, 1 / (double)n_terms, 1, 0.01};
}

typedef struct mw_sampler {
    mw_pass pass; /* its population is the chain's state */
    mw_conjoint_priors priors;
    double log_likelihood; /* of the state before the last sweep */
    mw_matrix square, other_square;
} mw_sampler;

/* Sets the state to the best of several short runs from scattered classes. */
mw_status mw_start_sampler(mw_run *run, const mw_conjoint_panel *panel, mw_conjoint_priors priors,
                           size_t n_classes, mw_sampler *sampler);

mw_status mw_sweep(mw_run *run, mw_sampler *sampler);

/* Zeroed, and padded like the panel. */
mw_status mw_new_expectations(mw_run *run, const mw_conjoint_panel *panel, size_t n_classes,
                              mw_expectations *expectations);
