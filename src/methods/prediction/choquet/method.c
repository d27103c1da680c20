#include "manyway/uses.h"
#include "methods/prediction/choquet/actions.h"
#include "methods/prediction/choquet/choquet.h"
#include "methods/prediction/classifier/assessment.h"

#define FIELD(field) MW_FIELD(mw_choquet_options, field)

static const mw_option fit_options[] = {
    {"target", "the column of scores or ordered classes", "COL", FIELD(common.target),
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"model", "the Choquet integral, or the weighted disjunctive normal form", FIELD(model),
     MW_CHOICES("choquet", "dnf"), .fallback = "choquet"},
    {"monotone", "keep the DNF's weights monotone, as the Choquet integral's always are",
     FIELD(monotone)},
    {"k",
     "fit a k-additive model, in which at most k criteria interact; of a range, the best in "
     "cross-validation is kept; by default all criteria, or 2 if there are more than ten",
     FIELD(k), .min = 1, .max = MW_CHOQUET_MAX_CRITERIA},
    {"smoothing", "how strongly to draw the weights towards additive ones, such as 0.001",
     FIELD(smoothing), .fallback = "0", .max = 1000},
    {"measure",
     "weights to evaluate instead of fitting: a table of subsets, such as price+quality, with a "
     "column weight or mobius",
     FIELD(measure)},
    {"cost", "criteria of which less is better", "COLS", FIELD(cost),
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"ideal",
     "criteria that are best at a value, as in size=70,age=30; size=70:10 means "
     "exp(-|size - 70| / 10)",
     "LIST", FIELD(ideal)},
    {"scale",
     "the scale that all criteria share; by default 0:1 if they lie within it, and otherwise each "
     "one's own range",
     "LOW:HIGH", FIELD(scale)},
    {"range", "the target's values at utilities 0 and 1; by default they follow from the data",
     "LOW:HIGH", FIELD(range)},
    {"task", "by default, words and whole numbers on a scale of up to 11 points are classes",
     FIELD(task), MW_CHOICES("auto", "regression", "classification"), .fallback = "auto"},
    {"order", "the classes, lowest first; by default words are put in order by their criteria",
     "LIST", FIELD(order)},
    MW_REPEATS_OPTION(mw_choquet_options),
    {0},
};

#define PREDICTIONS_OUTPUT                                                                         \
    {                                                                                              \
        "predictions", "each row's score, or its class with probabilities, and its utility"        \
    }

static const mw_output fit_outputs[] = {
    {"weights", "every subset's weight and Möbius value; --measure reads this table"},
    {"shapley", "each criterion's importance, its kind, and its best value"},
    {"interactions", "the interaction index of each pair of criteria; the diagonal is empty"},
    PREDICTIONS_OUTPUT,
    {"thresholds", "the utility from which each class or a higher one is likelier than not"},
    {"comparison", "with --cv: the additive model, the Choquet integral and the DNF"},
    {"selection", "the cross-validated error of each k in a range"},
    MW_ASSESSMENT_OUTPUTS,
    {0},
};

static const mw_output predict_outputs[] = {PREDICTIONS_OUTPUT, MW_ASSESSMENT_OUTPUTS, {0}};

static const char *const citations[] = {
    "Hüllermeier, E. and Schmitt, I. (2014). Non-additive utility functions: Choquet integral "
    "versus weighted DNF formulas. In W. Gaul et al. (eds.), German-Japanese Interchange of Data "
    "Analysis Results. Springer. doi:10.1007/978-3-319-01264-3_10",
    "Grabisch, M. (1997). k-order additive discrete fuzzy measures and their representation. Fuzzy "
    "Sets and Systems, 92, 167-189.",
    NULL,
};

const mw_method mw_choquet_method = {
    .name = "choquet",
    .title = "Choquet integral and weighted DNF",
    .question = "How do criteria combine into a judgement, and which of them interact?",
    .example = "examples/flats.csv --target rating --cost rent,commute --ideal size=75 --cv 10",
    .citations = citations,
    .purposes = MW_REGRESSES,
    MW_USES({MW_HOLDS_GRADES, "--target {target} --cv 10"},
            {MW_HOLDS_RESPONSE, "--target {target} --k 2 --cv 10"}),
    .fit = {.work = mw_choquet_fit,
            .forms = MW_TAKES_TABLE,
            .abilities = MW_HAS_TARGET | MW_HAS_CV | MW_IS_RANDOM,
            .options = fit_options,
            .options_size = sizeof(mw_choquet_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_choquet_predict,
                .forms = MW_TAKES_TABLE,
                .abilities = MW_HAS_TARGET,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(choquet)
