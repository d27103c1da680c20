/* Draws from distributions, by GSL's samplers on our streams. */
#pragma once

#include "core/random.h"

double mw_random_normal(mw_random *random);
void mw_random_normals(mw_random *random, double *values, size_t count);

/* A standard normal, given that it exceeds `bound`, however far out that lies. */
double mw_random_normal_above(mw_random *random, double bound);

double mw_random_gamma(mw_random *random, double shape, double scale);
double mw_random_beta(mw_random *random, double a, double b);
unsigned mw_random_binomial(mw_random *random, double chance, unsigned n_trials);
