/* The step that assigns units to classes, in mixtures and in crisp and fuzzy clustering. Each
 * function overwrites a matrix with a row for each class and a column for each unit. Call them on
 * blocks of units that fit the cache. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* From log(share x density), which is -infinity where a class is impossible, to posterior
 * probabilities. Returns the log-likelihood; that is not finite if a unit fits no class. */
MW_DECLARE_KERNEL(double, mw_posterior_memberships, (mw_matrix log_joint));

/* From costs to 1 for the first cheapest class and 0 for the others. Returns the total cost. */
MW_DECLARE_KERNEL(double, mw_crisp_memberships, (mw_matrix costs));

/* From squared residuals e to u^power, where the memberships u minimise the sum of u^fuzziness e
 * (Bezdek 1981). Returns that sum. The fuzziness is above 1; residuals may be 0. */
MW_DECLARE_KERNEL(double, mw_fuzzy_memberships,
                  (mw_matrix residuals, double fuzziness, double power));
