/* Fits and tests the model of each item. */
#include "core/parallel.h"
#include "core/result.h"
#include "methods/prediction/true_ratings/analysis.h"
#include "numeric/chi_square.h"

#include <math.h>

enum { ITEMS_PER_BLOCK = 256 };

static double pearson_term(double observed, double expected)
{
    return expected > 0 ? (observed - expected) * (observed - expected) / expected : 0;
}

static mw_item_flag flag_of(mw_beta_binomial model, const double *counts, size_t top)
{
    size_t n_used = 0;
    for (size_t r = 0; r <= top; r++)
        n_used += counts[r] > 0;
    return n_used == 1           ? MW_ITEM_UNANIMOUS
           : model.spread == 0   ? MW_ITEM_UNDER_DISPERSED
           : isinf(model.spread) ? MW_ITEM_POLARISED
                                 : MW_ITEM_REGULAR;
}

/* Turns `expected` from chances into counts. The limits that fit by construction get no test. */
static void test_fit(mw_beta_binomial model, const double *counts, size_t top, double *expected,
                     mw_item_fit *fit)
{
    fit->least_expected = INFINITY;
    for (size_t r = 0; r <= top; r++) {
        fit->log_likelihood += counts[r] > 0 ? counts[r] * log(fmax(expected[r], 1e-300)) : 0;
        expected[r] *= fit->n;
        fit->chi_square += pearson_term(counts[r], expected[r]);
        fit->least_expected = MW_MIN(fit->least_expected, expected[r]);
    }
    const bool is_saturated = isinf(model.spread) || model.mean == 0 || model.mean == 1;
    fit->df = is_saturated ? 0 : (double)top - (model.spread > 0 ? 2 : 1);
    fit->p_value = fit->df > 0 ? mw_chi_square_test(fit->chi_square, fit->df) : NAN;
}

/* Equation 10: the chance of a recommendation is the true rating. */
static void compare_recommendations(const mw_reviews *reviews, size_t item, mw_item_fit *fit)
{
    double n_answered = 0;
    for (size_t r = 0; r < reviews->answered.n_columns; r++) {
        const double answered = mw_row(reviews->answered, item)[r];
        const double observed = mw_row(reviews->recommended, item)[r];
        const double predicted = answered * (fit->line.a + fit->line.b * (double)r);
        n_answered += answered;
        fit->predicted += predicted;
        fit->observed += observed;
        fit->recommendation_chi_square += pearson_term(observed, predicted);
    }
    if (n_answered == 0)
        fit->predicted = fit->observed = fit->recommendation_chi_square = NAN;
}

static mw_status fit_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_ratings_analysis *analysis = argument;
    const mw_reviews *reviews = &analysis->reviews;
    const size_t top = reviews->scale.top;
    for (size_t item = begin; item < end; item++) {
        const double *counts = mw_row(reviews->counts, item);
        double *expected = mw_row(analysis->expected, item);
        const mw_beta_binomial by_moments =
            mw_fit_beta_binomial(counts, top, MW_RATINGS_BY_MOMENTS);
        const mw_beta_binomial model =
            mw_fit_beta_binomial(counts, top, analysis->options->estimator);
        mw_item_fit *fit = &analysis->fits[item];
        *fit = (mw_item_fit){.mean = mw_stars_of(&reviews->scale, by_moments.mean * (double)top),
                             .line = mw_true_line_of(model, top),
                             .by_moments = mw_true_line_of(by_moments, top)};
        for (size_t r = 0; r <= top; r++)
            fit->n += counts[r];
        analysis->flags[item] = (int32_t)flag_of(model, counts, top);
        mw_beta_binomial_chances(model, top, expected);
        test_fit(model, counts, top, expected, fit);
        compare_recommendations(reviews, item, fit);
    }
    return MW_OK;
}

/* Each item's a and b, and then those of all reviews together, which serve for unknown items. */
static mw_status save_model(mw_run *run, const mw_ratings_analysis *analysis)
{
    const mw_reviews *reviews = &analysis->reviews;
    const size_t n_items = reviews->items.count, top = reviews->scale.top;
    double pooled[MW_MOST_RATING_POINTS] = {0}, *lines;
    MW_NEW_UNSET(run, lines, 2 * (n_items + 1));
    for (size_t item = 0; item < n_items; item++) {
        mw_add_multiple(1, mw_row(reviews->counts, item), pooled, top + 1);
        lines[2 * item] = analysis->fits[item].line.a;
        lines[2 * item + 1] = analysis->fits[item].line.b;
    }
    const mw_true_line of_all =
        mw_true_line_of(mw_fit_beta_binomial(pooled, top, analysis->options->estimator), top);
    lines[2 * n_items] = of_all.a;
    lines[2 * n_items + 1] = of_all.b;
    MW_TRY(mw_hand_over_part(run, &(mw_part){"lines", MW_DOUBLES, 2, {n_items + 1, 2}, lines}));
    MW_TRY(mw_add_labels_part(run, "items", reviews->items));
    return mw_save_star_scale(run, &reviews->scale);
}

mw_status mw_fit_true_ratings(mw_run *run, const mw_data *data, const void *options)
{
    mw_ratings_analysis analysis = {.options = options};
    MW_TRY(mw_read_reviews(run, data, options, &analysis.reviews));
    const mw_matrix counts = analysis.reviews.counts;
    MW_NEW_UNSET(run, analysis.fits, counts.n_rows);
    MW_NEW_UNSET(run, analysis.flags, counts.n_rows);
    MW_TRY(mw_scratch_matrix(run, counts.n_rows, counts.n_columns, &analysis.expected));
    MW_TRY(mw_parallel_for(run, counts.n_rows, ITEMS_PER_BLOCK, fit_items, &analysis));
    MW_TRY(mw_find_lenders(run, &analysis));
    if (run->common->bootstrap > 0)
        MW_TRY(mw_resample_reviews(run, &analysis));
    MW_TRY(mw_add_rating_tables(run, &analysis));
    MW_TRY(mw_report_true_ratings(run, &analysis));
    return save_model(run, &analysis);
}
