#include "numeric/sampling.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* GSL's ziggurat is fastest on a generator of exactly 32 bits. */
static unsigned long next_integer(void *random)
{
    return (uint32_t)mw_random_bits(random);
}

static double next_uniform(void *random)
{
    return mw_random_uniform(random);
}

static const gsl_rng_type stream_type = {
    .name = "manyway", .max = UINT32_MAX, .get = next_integer, .get_double = next_uniform};

#define AS_GSL(random) (&(const gsl_rng){.type = &stream_type, .state = (random)})

double mw_random_normal(mw_random *random)
{
    return gsl_ran_gaussian_ziggurat(AS_GSL(random), 1.0);
}

void mw_random_normals(mw_random *random, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = mw_random_normal(random);
}

double mw_random_normal_above(mw_random *random, double bound)
{
    if (isnan(bound) || bound == INFINITY)
        return bound; /* no draw would ever be accepted */
    if (bound >= 1.0)
        return gsl_ran_ugaussian_tail(AS_GSL(random), bound);
    /* GSL rejects here too, but takes no negative bound and uses a slower normal. */
    for (;;) {
        const double normal = mw_random_normal(random);
        const double draw = bound >= 0 ? fabs(normal) : normal;
        if (draw > bound)
            return draw;
    }
}

double mw_random_gamma(mw_random *random, double shape, double scale)
{
    return gsl_ran_gamma(AS_GSL(random), shape, scale);
}

double mw_random_beta(mw_random *random, double a, double b)
{
    return gsl_ran_beta(AS_GSL(random), a, b);
}

unsigned mw_random_binomial(mw_random *random, double chance, unsigned n_trials)
{
    return gsl_ran_binomial(AS_GSL(random), chance, n_trials);
}
