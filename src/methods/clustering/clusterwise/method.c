#include "methods/clustering/clusterwise/clusterwise.h"
#include "methods/clustering/clusterwise/solution.h"

#define FIELD(name) MW_FIELD(mw_clusterwise_options, name)

static const mw_option option_rows[] = {
    {"target", "The column to regress on the others", "COL", FIELD(common.target), .required = true,
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"k", "Number of classes, or a range such as 1:6", "K", FIELD(k), .min = 1, .max = 100,
     .required = true},
    {"model", "A finite mixture, fuzzy c-lines, or a crisp partition", FIELD(model),
     .fallback = "mixture", MW_CHOICES("mixture", "fuzzy", "crisp")},
    {"factors", "Categorical predictors; the first level in sorted order is the reference", "COLS",
     FIELD(factors), .columns = MW_NAMES_LABEL_COLUMNS},
    {"group", "Keep the rows that share this column, such as a respondent's, in one class", "COL",
     FIELD(common.group), .columns = MW_NAMES_LABEL_COLUMNS},
    {"fuzziness", "The exponent m of --model fuzzy; near 1 is almost crisp", "M", FIELD(fuzziness),
     .fallback = "2", .min = 1, .max = 10, .above_min = true},
    {"equal-variances", "Give the mixture's classes one residual variance", FIELD(equal_variances)},
    {"criterion", "Chooses from a range of K; icl favours classes that lie apart", FIELD(criterion),
     .fallback = "bic", MW_CHOICES("bic", "icl")},
    {"iterations", "The most iterations for the best start", "N", FIELD(iterations),
     .fallback = "2000", .min = 1},
    {0},
};

static const mw_output outputs[] = {
    {"coefficients", "Each term's coefficient in each class"},
    {"classes", "Each class's size, share and residual standard deviation"},
    {"memberships", "Each row's (or group's) membership of each class"},
    {"clusters", "The class of highest membership"},
    {"fitted", "Each row's fitted value and residual in its own class"},
    {"lines", "The two ends of each class's line, if there is one predictor"},
    {"starts", "The loss of every start"},
    {"selection", "Likelihood, BIC and ICL for each K of a range"},
    {0},
};

static const mw_output predicted[] = {
    {"predictions", "The expected target, and its value in each class"},
    {"memberships", "Memberships of the rows (or groups) whose target is known"},
    {"clusters", "Their class of highest membership"},
    {0},
};

static const char *const citations[] = {
    "DeSarbo, W. S. and Cron, W. L. (1988). A maximum likelihood methodology for clusterwise "
    "linear regression. Journal of Classification 5, 249-282.",
    NULL,
};

const mw_method mw_clusterwise_method = {
    .name = "clusterwise",
    .title = "Clusterwise regression",
    .question = "Do the rows fall into classes that follow different regressions?",
    .example = "examples/price_segments.csv --target purchases --k 1:4",
    .citations = citations,
    .purposes = MW_REGRESSES,
    MW_USES({MW_HOLDS_RESPONSE, "--target {target} --k 1:4", MW_FIRST_CHOICE}),
    .fit = {.work = mw_fit_clusterwise,
            .forms = MW_TAKES_TABLE,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT |
                         MW_HAS_GROUP | MW_HAS_TARGET,
            .options = option_rows,
            .options_size = sizeof(mw_clusterwise_options),
            .outputs = outputs},
    .predict = {.work = mw_predict_clusterwise,
                .forms = MW_TAKES_TABLE,
                .options_size = sizeof(mw_common_options),
                .outputs = predicted},
};

MW_DEFINE_TYPED_CALLS(clusterwise)
