/* The chi-square test. */
#pragma once

#include <gsl/gsl_cdf.h>

/* The p-value, on more than 0 degrees of freedom. */
static inline double mw_chi_square_test(double chi2, double degrees_of_freedom)
{
    /* GSL's continued fraction fails far beyond where the tail has underflowed. */
    if (chi2 > 1e4 + 10 * degrees_of_freedom)
        return 0;
    return gsl_cdf_chisq_Q(chi2, degrees_of_freedom);
}
