#include "methods/prediction/fold_change/bound.h"

#include <math.h>

/* log q(|h|), eqs. (14) and (15). The weights of the sizes from 1 on sum to less than a half, which
 * leaves room for a second family whose message also gives each rule's class. */
static double log_prior(mw_fc_compression scheme)
{
    const double size = (double)scheme.n_rules, n_messages = scheme.needs_classes ? 4 : 2;
    double sum =
        log(6 / pow(M_PI * (size + 1), 2)) - size * log(n_messages * (double)scheme.n_cases);
    for (size_t r = 0; r < scheme.n_rules; r++)
        sum -= log(fmax(scheme.n_choices - (double)r, 1) / (double)(r + 1)) -
               (scheme.is_conjunction ? log((double)(r + 1)) : 0);
    return sum;
}

/* Eq. (9), far into the tail, where the probability itself underflows. */
static double log_binomial_tail(size_t n_errors, size_t n_trials, double risk)
{
    const double log_odds = log(risk) - log1p(-risk);
    double term = (double)n_trials * log1p(-risk), sum = term;
    for (size_t i = 1; i <= n_errors; i++) {
        term += log((double)(n_trials - i + 1) / (double)i) + log_odds;
        sum = fmax(sum, term) + log1p(exp(-fabs(sum - term)));
    }
    return sum;
}

double mw_fc_compression_bound(mw_fc_compression scheme, double delta)
{
    if (scheme.n_errors + scheme.n_rules >= scheme.n_cases)
        return 1;
    const double level = log_prior(scheme) + log(delta);
    double low = 0, high = 1;
    for (int step = 0; step < 40; step++) {
        const double risk = (low + high) / 2;
        if (log_binomial_tail(scheme.n_errors, scheme.n_cases - scheme.n_rules, risk) >= level)
            low = risk;
        else
            high = risk;
    }
    return high;
}
