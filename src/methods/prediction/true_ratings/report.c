/* The statistics, sentences and views. */
#include "core/result.h"
#include "methods/prediction/true_ratings/analysis.h"

#include <math.h>

/* The paper's level, and Cochran's least expected count for a sound Pearson test. */
static const double test_level = 0.01, least_sound_count = 1;

/* So many expected reviews do not stay away by chance. */
static const double least_missed_count = 10;

typedef struct tally {
    size_t n_flagged[MW_N_ITEM_FLAGS], n_tested, n_rejected, n_answering, most_reviewed;
    double n_reviews, log_likelihood, predicted, observed;
} tally;

static tally tally_items(const mw_ratings_analysis *analysis)
{
    tally t = {0};
    for (size_t item = 0; item < analysis->reviews.items.count; item++) {
        const mw_item_fit *fit = &analysis->fits[item];
        const bool is_tested = fit->df > 0 && fit->least_expected >= least_sound_count;
        t.n_flagged[analysis->flags[item]]++;
        t.n_tested += is_tested;
        t.n_rejected += is_tested && fit->p_value < test_level;
        t.n_reviews += fit->n;
        t.log_likelihood += fit->log_likelihood;
        t.most_reviewed = fit->n > analysis->fits[t.most_reviewed].n ? item : t.most_reviewed;
        if (isnan(fit->observed))
            continue;
        t.n_answering++;
        t.predicted += fit->predicted;
        t.observed += fit->observed;
    }
    return t;
}

static mw_status add_statistics(mw_run *run, const mw_ratings_analysis *analysis, const tally *t)
{
    const size_t n_items = analysis->reviews.items.count;
    MW_TRY(mw_add_count(run, "items", n_items));
    MW_TRY(mw_add_count(run, "reviews", (size_t)t->n_reviews));
    MW_TRY(mw_add_count(run, "scale_points", analysis->reviews.scale.top + 1));
    MW_TRY(mw_add_number(run, "loss", 0 - t->log_likelihood));
    MW_TRY(mw_add_count(run, "flagged", n_items - t->n_flagged[MW_ITEM_REGULAR]));
    MW_TRY(mw_add_count(run, "tested", t->n_tested));
    return mw_add_count(run, "rejected", t->n_rejected);
}

static mw_status add_findings(mw_run *run, const mw_ratings_analysis *analysis, const tally *t)
{
    const mw_star_scale *scale = &analysis->reviews.scale;
    const mw_true_line line = analysis->fits[t->most_reviewed].line;
    const double top = (double)scale->top;
    const size_t n_items = analysis->reviews.items.count;
    const char *subject = "these reviews";
    if (run->common->group)
        MW_TRY(mw_format(run, &subject, "\"%.100s\"%s",
                         analysis->reviews.items.text[t->most_reviewed],
                         n_items > 1 ? ", the item with the most reviews" : ""));
    MW_TRY(mw_add_finding(run,
                          "For %s, a posted %g stands for a true rating of %.2f, and a posted %g "
                          "for %.2f.",
                          subject, mw_stars_of(scale, 0), mw_stars_of(scale, line.a * top),
                          mw_stars_of(scale, top),
                          mw_stars_of(scale, (line.a + line.b * top) * top)));
    if (t->n_tested > 0)
        MW_TRY(mw_add_finding(run,
                              "The fit test rejects the model at the 1%% level for %zu of the %zu "
                              "item%s with enough reviews for it.",
                              t->n_rejected, t->n_tested, mw_plural(t->n_tested)));
    if (t->n_answering > 0)
        MW_TRY(mw_add_finding(run,
                              "For the %zu item%s with known recommendations, the ratings predict "
                              "%.0f, and %.0f were given.",
                              t->n_answering, mw_plural(t->n_answering), t->predicted,
                              t->observed));
    const size_t n_limits = n_items - t->n_flagged[MW_ITEM_REGULAR];
    if (n_limits == 0)
        return MW_OK;
    return mw_warn(
        run,
        "%zu of %zu item%s got a limiting model, and a flag in items.csv: %zu "
        "under-dispersed and %zu unanimous, where all reviewers share one true rating and "
        "the betas are infinite (empty); and %zu polarised, where the true ratings are "
        "the posted ones.",
        n_limits, n_items, mw_plural(n_items), t->n_flagged[MW_ITEM_UNDER_DISPERSED],
        t->n_flagged[MW_ITEM_UNANIMOUS], t->n_flagged[MW_ITEM_POLARISED]);
}

/* A point that nobody posts betrays a code for no answer, or a wider step. */
static mw_status doubt_the_scale(mw_run *run, const mw_ratings_analysis *analysis)
{
    const mw_reviews *reviews = &analysis->reviews;
    const size_t top = reviews->scale.top;
    double posted[MW_MOST_RATING_POINTS] = {0}, expected[MW_MOST_RATING_POINTS] = {0};
    for (size_t item = 0; item < reviews->items.count; item++) {
        mw_add_multiple(1, mw_row(reviews->counts, item), posted, top + 1);
        mw_add_multiple(1, mw_row(analysis->expected, item), expected, top + 1);
    }
    for (size_t r = 0; r <= top; r++)
        if (posted[r] == 0 && expected[r] >= least_missed_count)
            return mw_warn(run,
                           "Nobody posted a %g, where the model expects %.0f. If the scale is not "
                           "%g to %g in %zu points, give --range and --step; --na declares a code "
                           "for no answer.",
                           mw_stars_of(&reviews->scale, (double)r), expected[r],
                           mw_stars_of(&reviews->scale, 0),
                           mw_stars_of(&reviews->scale, (double)top), top + 1);
    return MW_OK;
}

static mw_status add_procedure(mw_run *run, const mw_ratings_analysis *analysis)
{
    const mw_true_ratings_options *options = analysis->options;
    const mw_star_scale *scale = &analysis->reviews.scale;
    MW_TRY(mw_add_procedure(
        run,
        "A beta-binomial true-ratings model (Schindler, Lüpke and Decker 2014) was fitted to each "
        "item by %s, on a scale of %zu points from %g to %g, and checked by Pearson's test.",
        options->estimator == MW_RATINGS_BY_MOMENTS ? "moments" : "maximum likelihood",
        scale->top + 1, mw_stars_of(scale, 0), mw_stars_of(scale, (double)scale->top)));
    if (options->regroup)
        MW_TRY(mw_add_procedure(run, "Its points are the groups %s of the posted ratings.",
                                options->regroup));
    if (options->common.bootstrap > 0)
        MW_TRY(mw_add_procedure(
            run, "The %g%% percentile intervals come from %d resamples of each item's reviews.",
            100 * options->level, options->common.bootstrap));
    return MW_OK;
}

static mw_status add_true_ratings_view(mw_run *run, bool has_intervals)
{
    const mw_value settings[] = {
        {"x", .text = "rating"},
        {"y", .text = has_intervals ? "true_rating" : "true_stars"},
        {"series", .text = "item"},
        {"points", .text = "true"},
        {"x-title", .text = "Posted rating"},
        {"y-title", .text = has_intervals ? "True rating, from 0 to 1" : "True rating"},
        {"color-title", .text = "Item"},
        {"low", .text = "true_rating_low"},
        {"high", .text = "true_rating_high"}};
    return mw_add_view(
        run,
        &(mw_view){.kind = "lines",
                   .title = "The true rating behind each posted one",
                   .caption = "For up to ten items, those with the most reviews. The flatter a "
                              "line, the more of the disagreement among reviewers is chance.",
                   .tables = MW_LABELS_OF("most-reviewed"),
                   .settings = {MW_COUNT(settings) - (has_intervals ? 0 : 2), settings}});
}

static mw_status add_views(mw_run *run, const mw_ratings_analysis *analysis, const tally *t)
{
    MW_TRY(add_true_ratings_view(run, analysis->intervals.line[0]));
    if (analysis->reviews.items.count > 1)
        MW_TRY(mw_add_view(
            run, &(mw_view){.kind = "scatter",
                            .title = "Level and disagreement",
                            .caption = "Each point is an item. The higher it lies, the more its "
                                       "reviewers really differ; at 0 they differ by chance alone.",
                            .tables = MW_LABELS_OF("items"),
                            .settings = MW_SETTINGS({"x", .text = "mean"}, {"y", .text = "b"},
                                                    {"labels", .text = "12"},
                                                    {"x-title", .text = "Mean posted rating"},
                                                    {"y-title", .text = "Slope b"})}));
    if (t->n_answering > 0)
        MW_TRY(mw_add_view(
            run, &(mw_view){.kind = "lines",
                            .title = "Predicted and observed recommendations",
                            .caption =
                                "For the most reviewed items, a point for each posted rating. The "
                                "prediction uses the ratings alone, and is exact on the diagonal.",
                            .tables = MW_LABELS_OF("most-reviewed"),
                            .settings = MW_SETTINGS(
                                {"x", .text = "true_rating"}, {"y", .text = "recommendation_rate"},
                                {"series", .text = "item"}, {"points", .text = "true"},
                                {"slope", .text = "1"}, {"color-title", .text = "Item"},
                                {"x-title", .text = "Predicted share who recommend"},
                                {"y-title", .text = "Observed share"})}));
    return mw_add_view(
        run, &(mw_view){.kind = "lines",
                        .title = "Posted and expected ratings",
                        .caption = "For up to ten items, those with the most reviews. Where the "
                                   "model fits, the two lines agree.",
                        .tables = MW_LABELS_OF("most-reviewed"),
                        .settings = MW_SETTINGS(
                            {"x", .text = "rating"}, {"y", .text = "posted_share,expected_share"},
                            {"facet", .text = "item"}, {"points", .text = "true"},
                            {"x-title", .text = "Posted rating"},
                            {"y-title", .text = "Share of reviews"})});
}

mw_status mw_report_true_ratings(mw_run *run, const mw_ratings_analysis *analysis)
{
    const tally t = tally_items(analysis);
    MW_TRY(add_statistics(run, analysis, &t));
    MW_TRY(add_findings(run, analysis, &t));
    MW_TRY(doubt_the_scale(run, analysis));
    MW_TRY(add_procedure(run, analysis));
    return add_views(run, analysis, &t);
}
