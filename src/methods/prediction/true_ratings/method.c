#include "methods/prediction/true_ratings/analysis.h"

#define FIELD(field) MW_FIELD(mw_true_ratings_options, field)

static const mw_option fit_options[] = {
    {"target", "the column of posted ratings", "COL", FIELD(common.target), .required = true,
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"group", "the column of items; without it, all reviews are of one item", "COL",
     FIELD(common.group), .columns = MW_NAMES_LABEL_COLUMNS},
    {"range", "the ends of the scale; by default the lowest and the highest rating in the file",
     "LOW:HIGH", FIELD(range)},
    {"step", "between the scale's points; by default it follows from the ratings", FIELD(step),
     .above_min = true, .max = 1e12},
    {"regroup", "merge points into a coarser scale, as in 0:2,3:4,5,6:7,8:10", "GROUPS",
     FIELD(regroup)},
    {"estimator", "maximum likelihood, or the method of moments", FIELD(estimator),
     MW_CHOICES("ml", "moments"), .fallback = "ml"},
    {"recommended",
     "whether a row's reviewers recommend the item, or how many do; by default a column so named",
     "COL", FIELD(recommended), .columns = MW_NAMES_VALUE_COLUMNS},
    {"borrow",
     "the item whose recommendation rates the others borrow; by default the one most like each",
     "ITEM", FIELD(borrow)},
    {"bootstrap", "resamples of each item's reviews, for intervals", FIELD(common.bootstrap),
     .max = 1e5},
    {"level", "the confidence level of those intervals", FIELD(level), .fallback = "0.95",
     .above_min = true, .max = 0.9999},
    {0},
};

static const mw_output fit_outputs[] = {
    {"items", "each item's parameters, fit test and flag; betas are empty where infinite"},
    {"ratings", "for each item and posted rating: the true rating, counts and recommendations"},
    {"most-reviewed", "the same, and as shares, for the ten items with the most reviews"},
    {0},
};

static const mw_output predict_outputs[] = {
    {"predictions", "each review's true rating, from 0 to 1 and in stars"},
    {0},
};

const mw_method mw_true_ratings_method = {
    .name = "true-ratings",
    .title = "Beta-binomial true ratings",
    .question = "What opinion lies behind a posted star rating, and who would recommend the item?",
    .example = "examples/ratings.csv --group item --target rating --weights count",
    .citations =
        (const char *const[]){
            "Schindler, D., Lüpke, L., and Decker, R. (2014). Estimating true ratings from online "
            "consumer reviews. In W. Gaul et al. (eds.), German-Japanese Interchange of Data "
            "Analysis Results. Springer. doi:10.1007/978-3-319-01264-3_21",
            "Morrison, D. G. (1979). Purchase intentions and purchase behavior. Journal of "
            "Marketing, 43(2), 65-74.",
            NULL},
    MW_USES({MW_HOLDS_RATING_COUNTS, "--group {item} --target {target} --weights {count}"},
            {MW_HOLDS_RATINGS, "--group {item} --target {target}"}),
    .fit = {.work = mw_fit_true_ratings,
            .forms = MW_TAKES_TABLE,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_BOOTSTRAP | MW_HAS_GROUP |
                         MW_HAS_TARGET | MW_HAS_FREQUENCY_WEIGHTS,
            .options = fit_options,
            .options_size = sizeof(mw_true_ratings_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_predict_true_ratings,
                .forms = MW_TAKES_TABLE,
                .abilities = MW_HANDLES_MISSING | MW_HAS_GROUP | MW_HAS_TARGET,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(true_ratings)
