/* The beta-binomial distribution on 0 to `top`, with its limits. `counts` has top + 1 entries. */
#pragma once

#include "methods/prediction/true_ratings/true_ratings.h"

enum { MW_MOST_RATING_POINTS = 101 };

/* mean = beta1 / (beta1 + beta2), and spread = 1 / (beta1 + beta2). A spread of 0 is the binomial,
 * and an infinite one has all its mass at the two ends. */
typedef struct mw_beta_binomial {
    double mean, spread;
} mw_beta_binomial;

/* The counts must not all be zero. */
mw_beta_binomial mw_fit_beta_binomial(const double *counts, size_t top,
                                      mw_ratings_estimator estimator);

/* Equation 7, for every rating. */
void mw_beta_binomial_chances(mw_beta_binomial model, size_t top, double *chances);

/* Equation 9: the true rating behind the posted r is a + b r. The betas are infinite in the
 * binomial limit. */
typedef struct mw_true_line {
    double beta1, beta2, a, b;
} mw_true_line;

mw_true_line mw_true_line_of(mw_beta_binomial model, size_t top);
