/* In terms of the mean m and the spread s, the log-likelihood needs no gamma function:
 *     sum over k < top of  above[k] log(m + k s) + below[k] log(1 - m + k s) - n log(1 + k s),
 * where above[k] ratings exceed k, and below[k] fall short of top - k. */
#include "methods/prediction/true_ratings/beta_binomial.h"

#include <math.h>

enum { MOST_STEPS = 100 };
static const double tolerance = 1e-11;

typedef struct tails {
    size_t top;
    double above[MW_MOST_RATING_POINTS], below[MW_MOST_RATING_POINTS]; /* as shares of n */
} tails;

typedef struct derivatives {
    double m, s, mm, ms, ss;
} derivatives;

static derivatives differentiate(const tails *t, mw_beta_binomial at)
{
    derivatives d = {0};
    for (size_t step = 0; step < t->top; step++) {
        const double k = (double)step, shift = k * at.spread;
        const double up = 1 / (at.mean + shift), down = 1 / (1 - at.mean + shift);
        const double all = 1 / (1 + shift);
        const double above = t->above[step] * up, below = t->below[step] * down;
        d.m += above - below;
        d.s += k * (above + below - all);
        d.mm -= above * up + below * down;
        d.ms -= k * (above * up - below * down);
        d.ss -= k * k * (above * up + below * down - all * all);
    }
    return d;
}

/* The root of a falling function lies between the two. */
typedef struct bracket {
    double low, high;
} bracket;

/* Takes Newton's step where that stays within the bracket. Returns whether the root is reached. */
static bool step_to_root(bracket *root, double value, double slope, double *x)
{
    *(value > 0 ? &root->low : &root->high) = *x;
    const double newton = *x - value / slope;
    const bool is_reached = fabs(newton - *x) <= tolerance * *x;
    if (is_reached || (newton > root->low && newton < root->high))
        *x = newton;
    else
        *x = isinf(root->high) ? 4 * *x : (root->low + root->high) / 2;
    return is_reached || root->high - root->low <= tolerance * *x;
}

static derivatives fit_mean(const tails *t, mw_beta_binomial *model)
{
    bracket root = {0, 1};
    for (int step = 1;; step++) {
        const derivatives d = differentiate(t, *model);
        if (step_to_root(&root, d.m, d.mm, &model->mean) || step == MOST_STEPS)
            return d;
    }
}

/* Climbs the profile likelihood of the spread. */
static mw_beta_binomial maximise_likelihood(const double *counts, size_t top, double n,
                                            mw_beta_binomial model)
{
    tails t;
    t.top = top;
    double above = 0, below = 0;
    for (size_t k = top; k-- > 0;) {
        t.above[k] = (above += counts[k + 1]) / n;
        t.below[k] = (below += counts[top - k - 1]) / n;
    }
    bracket root = {0, INFINITY};
    for (int step = 0; step < MOST_STEPS; step++) {
        const derivatives d = fit_mean(&t, &model);
        if (step_to_root(&root, d.s, d.ss - d.ms * d.ms / d.mm, &model.spread))
            break;
    }
    return model;
}

mw_beta_binomial mw_fit_beta_binomial(const double *counts, size_t top,
                                      mw_ratings_estimator estimator)
{
    double n = 0, ups = 0, downs = 0, mixed_pairs = 0;
    for (size_t r = 0; r <= top; r++) {
        n += counts[r];
        ups += counts[r] * (double)r;
        downs += counts[r] * (double)(top - r);
        mixed_pairs += counts[r] * (double)(r * (top - r));
    }
    /* E r (top - r) is the binomial's value divided by 1 + spread. */
    const double mean = ups / (ups + downs), binomial_pairs = (double)(top - 1) * mean * downs;
    if (binomial_pairs <= mixed_pairs * (1 + tolerance))
        return (mw_beta_binomial){mean, 0};
    if (mixed_pairs == 0)
        return (mw_beta_binomial){mean, INFINITY};
    const mw_beta_binomial by_moments = {mean, binomial_pairs / mixed_pairs - 1};
    return estimator == MW_RATINGS_BY_MOMENTS ? by_moments
                                              : maximise_likelihood(counts, top, n, by_moments);
}

void mw_beta_binomial_chances(mw_beta_binomial model, size_t top, double *chances)
{
    /* Pólya's urn, one draw after another. Products of gamma functions fail at the limits. */
    chances[0] = 1 - model.mean;
    chances[1] = model.mean;
    for (size_t drawn = 1; drawn < top; drawn++) {
        const mw_true_line next = mw_true_line_of(model, drawn);
        chances[drawn + 1] = 0;
        for (size_t r = drawn + 1; r-- > 0;) {
            const double up = fmin(next.a + next.b * (double)r, 1);
            chances[r + 1] += chances[r] * up;
            chances[r] *= 1 - up;
        }
    }
}

mw_true_line mw_true_line_of(mw_beta_binomial model, size_t top)
{
    if (model.spread == 0)
        return (mw_true_line){INFINITY, INFINITY, model.mean, 0};
    const double sum = 1 / model.spread, b = 1 / ((double)top + sum);
    return (mw_true_line){model.mean * sum, (1 - model.mean) * sum, model.mean * sum * b, b};
}
