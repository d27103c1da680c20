#include "manyway/uses.h"
#include "methods/clustering/partition/profiles.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/dual_scaling/actions.h"

#define FIELD(field) MW_FIELD(mw_dual_scaling_options, field)

static const mw_option fit_options[] = {
    {"target", "the column of classes; without it, the rows are put in two clusters", "COL",
     FIELD(common.target), .columns = MW_NAMES_VALUE_COLUMNS},
    {"bins", "the most bins for a numeric column, of about equal frequency", FIELD(bins),
     .fallback = "5", .min = 2, .max = MW_DUAL_SCALING_MAX_BINS},
    {"breaks",
     "fixed bins for all numeric columns, by the largest value in each but the last, as in "
     "0,4,11,15",
     FIELD(breaks)},
    {"categorical", "columns in which each value is a category, though they hold numbers", "COLS",
     FIELD(categorical), .columns = MW_NAMES_LABEL_COLUMNS},
    {"positive", "the class that high scores stand for; by default the last in sorted order",
     "CLASS", FIELD(positive)},
    {"smoothing", "what naive Bayes adds to every count; the paper adds nothing", FIELD(smoothing),
     .fallback = "0", .max = 1e6},
    {"starts", "for clustering: how many starts to keep the most typical of; 10",
     FIELD(common.starts), .min = 1, .max = 1000},
    {"iterations", "for clustering: the most rounds of one start", FIELD(iterations),
     .fallback = "200", .min = 1, .max = 1e6},
    MW_REPEATS_OPTION(mw_dual_scaling_options),
    {0},
};

#define PREDICTIONS_OUTPUT                                                                         \
    {                                                                                              \
        "predictions",                                                                             \
            "each row's class, its probabilities and mean score, and naive Bayes's class"          \
    }

static const mw_output fit_outputs[] = {
    PREDICTIONS_OUTPUT,
    {"scores", "each category's counts and score, the most telling variable first"},
    {"variables", "each variable's squared correlation ratio, best first"},
    {"cutoffs", "for each pair of classes: the cut-off, its errors, and how many variables vary"},
    {"error-curve", "the training error at other cut-offs"},
    {"coordinates", "up to 5,000 rows on the principal plane of their scores"},
    {"distances", "squared distances between the scores of some rows from each class"},
    MW_ASSESSMENT_OUTPUTS,
    {"clusters", "without --target: each row's cluster"},
    {"starts", "without --target: how much each start agrees with the others"},
    MW_PROFILE_OUTPUTS,
    {0},
};

static const mw_output predict_outputs[] = {PREDICTIONS_OUTPUT, MW_ASSESSMENT_OUTPUTS, {0}};

static const char *const citations[] = {
    "Mucha, H.-J. (2014). Classification, clustering, and visualisation based on dual scaling. In "
    "W. Gaul et al. (eds.), German-Japanese Interchange of Data Analysis Results. Springer. "
    "doi:10.1007/978-3-319-01264-3_5",
    "Nishisato, S. (1980). Analysis of Categorical Data: Dual Scaling and Its Applications. "
    "University of Toronto Press.",
    NULL,
};

const mw_method mw_dual_scaling_method = {
    .name = "dual-scaling",
    .title = "Classification and clustering by dual scaling",
    .question = "Which class does a row of mixed, incomplete data belong to, and by which answers?",
    .example = "examples/banknotes.csv --target status --cv 10",
    .citations = citations,
    .purposes = MW_CLASSIFIES,
    MW_USES({MW_HOLDS_CLASSES, "--target {target} --cv 10"},
            {MW_HOLDS_GRADES, "--target {target} --cv 10"}, {MW_HOLDS_CATEGORIES, ""}),
    .fit = {.work = mw_dual_scaling_fit,
            .forms = MW_TAKES_TABLE,
            .abilities =
                MW_HANDLES_MISSING | MW_HAS_TARGET | MW_HAS_CV | MW_IS_RANDOM | MW_HAS_STARTS,
            .options = fit_options,
            .options_size = sizeof(mw_dual_scaling_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_dual_scaling_predict,
                .forms = MW_TAKES_TABLE,
                .abilities = MW_HANDLES_MISSING | MW_HAS_TARGET,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(dual_scaling)
