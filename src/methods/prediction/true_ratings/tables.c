/* The tables `items`, `ratings` and `most-reviewed`. */
#include "core/result.h"
#include "methods/prediction/true_ratings/analysis.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { MOST_DRAWN = 10, FIT_STRIDE = sizeof(mw_item_fit) / sizeof(double) };

typedef struct member {
    const char *name;
    size_t offset;
} member;

static const member line_members[] = {{"beta1", offsetof(mw_true_line, beta1)},
                                      {"beta2", offsetof(mw_true_line, beta2)},
                                      {"a", offsetof(mw_true_line, a)},
                                      {"b", offsetof(mw_true_line, b)}};

/* The infinite betas of the binomial limit become empty cells. */
static mw_status add_line_columns(mw_run *run, const char *suffix, const mw_true_line *first,
                                  size_t row_size, size_t n_items)
{
    double *column;
    MW_NEW_UNSET(run, column, n_items);
    for (size_t m = 0; m < MW_COUNT(line_members); m++) {
        const double *values = (const double *)first + line_members[m].offset / sizeof *values;
        for (size_t item = 0; item < n_items; item++) {
            const double value = values[item * row_size / sizeof *values];
            column[item] = isinf(value) ? NAN : value;
        }
        const char *name;
        MW_TRY(mw_format(run, &name, "%s%s", line_members[m].name, suffix));
        MW_TRY(mw_add_column_with_gaps(run, name, column, 1));
    }
    mw_release(run, column);
    return MW_OK;
}

static mw_status add_items_table(mw_run *run, const mw_ratings_analysis *analysis)
{
    const mw_labels items = analysis->reviews.items;
    const mw_item_fit *fits = analysis->fits;
    MW_TRY(mw_begin_labelled_table(run, "items", items));
    MW_TRY(mw_add_column(run, "n", &fits->n, FIT_STRIDE));
    MW_TRY(mw_add_column(run, "mean", &fits->mean, FIT_STRIDE));
    MW_TRY(add_line_columns(run, "", &fits->line, sizeof *fits, items.count));
    MW_TRY(mw_add_column(run, "chi_square", &fits->chi_square, FIT_STRIDE));
    MW_TRY(mw_add_column(run, "df", &fits->df, FIT_STRIDE));
    MW_TRY(mw_add_column_with_gaps(run, "p_value", &fits->p_value, FIT_STRIDE));
    MW_TRY(mw_add_column(run, "least_expected", &fits->least_expected, FIT_STRIDE));
    MW_TRY(mw_add_text_column(run, "flag", analysis->flags,
                              MW_LABELS_OF("", "under-dispersed", "unanimous", "polarised")));
    MW_TRY(mw_add_column(run, "log_likelihood", &fits->log_likelihood, FIT_STRIDE));
    MW_TRY(add_line_columns(run, "_moments", &fits->by_moments, sizeof *fits, items.count));
    for (size_t side = 0; side < 2 && analysis->intervals.line[0]; side++)
        MW_TRY(add_line_columns(run, side ? "_high" : "_low", analysis->intervals.line[side],
                                sizeof(mw_true_line), items.count));
    if (analysis->reviews.answered.n_rows == 0)
        return MW_OK;
    MW_TRY(mw_add_column_with_gaps(run, "predicted_recommendations", &fits->predicted, FIT_STRIDE));
    MW_TRY(mw_add_column_with_gaps(run, "observed_recommendations", &fits->observed, FIT_STRIDE));
    MW_TRY(mw_add_column_with_gaps(run, "recommendation_chi_square",
                                   &fits->recommendation_chi_square, FIT_STRIDE));
    return analysis->lenders ? mw_add_text_column(run, "lender", analysis->lenders, items) : MW_OK;
}

typedef enum rating_column {
    RATING,
    COUNT,
    EXPECTED,
    TRUE_RATING,
    TRUE_STARS,
    PREDICTED,
    LOW,
    HIGH,
    ANSWERED,
    OBSERVED,
    BORROWED,
    /* For the charts alone. */
    SHARE,
    EXPECTED_SHARE,
    RATE,
    N_RATING_COLUMNS,
} rating_column;

static const char *const rating_column_names[] = {"rating",
                                                  "count",
                                                  "expected",
                                                  "true_rating",
                                                  "true_stars",
                                                  "predicted_recommendations",
                                                  "true_rating_low",
                                                  "true_rating_high",
                                                  "answered",
                                                  "observed_recommendations",
                                                  "borrowed_recommendations",
                                                  "posted_share",
                                                  "expected_share",
                                                  "recommendation_rate"};

static bool has_column(const mw_ratings_analysis *analysis, rating_column column)
{
    if (column == LOW || column == HIGH)
        return analysis->intervals.line[0];
    if (column == BORROWED)
        return analysis->lenders;
    return (column != ANSWERED && column != OBSERVED && column != RATE) ||
           analysis->reviews.answered.n_rows > 0;
}

/* NaN without answers, or without an item. */
static double recommendation_rate(const mw_reviews *reviews, int32_t item, size_t r)
{
    return item == MW_MISSING_CODE ? NAN
                                   : mw_row(reviews->recommended, (size_t)item)[r] /
                                         mw_row(reviews->answered, (size_t)item)[r];
}

static double cell(const mw_ratings_analysis *analysis, rating_column column, size_t item, size_t r)
{
    const mw_reviews *reviews = &analysis->reviews;
    const mw_true_line *line = &analysis->fits[item].line;
    const double count = mw_row(reviews->counts, item)[r], truth = line->a + line->b * (double)r;
    switch (column) {
    case RATING:
        return mw_stars_of(&reviews->scale, (double)r);
    case COUNT:
        return count;
    case EXPECTED:
        return mw_row(analysis->expected, item)[r];
    case TRUE_RATING:
        return truth;
    case TRUE_STARS:
        return mw_stars_of(&reviews->scale, truth * (double)reviews->scale.top);
    case PREDICTED:
        return count * truth;
    case LOW:
    case HIGH:
        return mw_row(analysis->intervals.true_rating[column - LOW], item)[r];
    case ANSWERED:
        return mw_row(reviews->answered, item)[r];
    case OBSERVED:
        return mw_row(reviews->answered, item)[r] > 0 ? mw_row(reviews->recommended, item)[r] : NAN;
    case BORROWED:
        return count * recommendation_rate(reviews, analysis->lenders[item], r);
    case SHARE:
        return count / analysis->fits[item].n;
    case EXPECTED_SHARE:
        return mw_row(analysis->expected, item)[r] / analysis->fits[item].n;
    default:
        return recommendation_rate(reviews, (int32_t)item, r);
    }
}

/* A row for each rating of the `chosen` items, or without them of the first `n_items`. */
static mw_status add_ratings_table(mw_run *run, const mw_ratings_analysis *analysis,
                                   const char *name, const size_t *chosen, size_t n_items)
{
    const size_t n_ratings = analysis->reviews.counts.n_columns;
    const char **labels;
    int32_t *codes;
    double *values;
    MW_NEW_UNSET(run, labels, n_items);
    MW_NEW_UNSET(run, codes, n_items * n_ratings);
    MW_NEW_UNSET(run, values, n_items * n_ratings);
    for (size_t k = 0; k < n_items; k++) {
        labels[k] = analysis->reviews.items.text[chosen ? chosen[k] : k];
        for (size_t r = 0; r < n_ratings; r++)
            codes[k * n_ratings + r] = (int32_t)k;
    }
    MW_TRY(mw_begin_table(run, name, n_items * n_ratings));
    MW_TRY(mw_add_text_column(run, chosen ? "item" : "label", codes, (mw_labels){n_items, labels}));
    for (rating_column column = 0; column < (chosen ? N_RATING_COLUMNS : SHARE); column++) {
        if (!has_column(analysis, column))
            continue;
        for (size_t k = 0; k < n_items; k++)
            for (size_t r = 0; r < n_ratings; r++)
                values[k * n_ratings + r] = cell(analysis, column, chosen ? chosen[k] : k, r);
        MW_TRY(mw_add_column_with_gaps(run, rating_column_names[column], values, 1));
    }
    mw_release(run, values);
    mw_release(run, codes);
    return MW_OK;
}

mw_status mw_add_rating_tables(mw_run *run, const mw_ratings_analysis *analysis)
{
    const size_t n_items = analysis->reviews.items.count, n_drawn = MW_MIN(n_items, MOST_DRAWN);
    size_t drawn[MOST_DRAWN];
    gsl_sort_largest_index(drawn, n_drawn, &analysis->fits->n, FIT_STRIDE, n_items);
    MW_TRY(add_items_table(run, analysis));
    MW_TRY(add_ratings_table(run, analysis, "ratings", NULL, n_items));
    return add_ratings_table(run, analysis, "most-reviewed", drawn, n_drawn);
}
