#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/fold_change/actions.h"
#include "methods/prediction/fold_change/fold_change.h"

#define FIELD(field) MW_FIELD(mw_fold_change_options, field)

static const mw_option fit_options[] = {
    MW_REQUIRED_TARGET_OPTION(mw_fold_change_options),
    {"threshold",
     "the fold change t of the rules x_i >= t x_j, or `search` to take each from the data",
     "T|search", FIELD(threshold), .fallback = "1"},
    {"size", "how many rules vote; by default 1, and for a conjunction up to 5", "N", FIELD(size),
     .min = 1, .max = 10000},
    {"rules", "pairs of genes, rays (one gene against a level from the data), or both",
     FIELD(rules), MW_CHOICES("pairs", "rays", "both"), .fallback = "pairs"},
    {"vote", "call a case positive if most rules do, or only if all do", FIELD(vote),
     MW_CHOICES("majority", "conjunction"), .fallback = "majority"},
    {"positive", "the class to detect; by default the last in sorted order", "CLASS",
     FIELD(positive)},
    {"log-scale", "the values are logarithms; thresholds remain fold changes", FIELD(log_scale)},
    {"log-base", "of those logarithms", "B", FIELD(log_base), .fallback = "2", .min = 1,
     .above_min = true, .max = 1000},
    {"delta", "the chance that the compression bound fails", "P", FIELD(delta), .fallback = "0.05",
     .above_min = true, .max = 1},
    MW_REPEATS_OPTION(mw_fold_change_options),
    {0},
};

static const mw_output fit_outputs[] = {
    {"rules", "the rules, best first; a ray has no denominator"},
    {"predictions", "each row's class by the fitted rules, and the shares of the vote"},
    {"best-rule", "each row's values of the best rule's genes"},
    {"boundary", "two points on the boundary of that rule, if it is a pair"},
    MW_ASSESSMENT_OUTPUTS,
    {0},
};

static const mw_output predict_outputs[] = {
    {"predictions", "each row's class, and the shares of the vote"},
    MW_ASSESSMENT_OUTPUTS,
    {0},
};

static const char *const citations[] = {
    "Lausser, L. and Kestler, H. A. (2014). Fold change classifiers for the analysis of gene "
    "expression profiles. In W. Gaul et al. (eds.), German-Japanese Interchange of Data Analysis "
    "Results. Springer. doi:10.1007/978-3-319-01264-3_17",
    "Kestler, H. A., Lausser, L., Lindner, W. and Palm, G. (2011). On the fusion of threshold "
    "classifiers for categorization and dimensionality reduction. Computational Statistics 26, "
    "321-340.",
    NULL,
};

const mw_method mw_fold_change_method = {
    .name = "fold-change",
    .title = "Fold change classifier",
    .question = "Which ratio of two measurements, such as two genes, tells two classes apart?",
    .example = "examples/expression.csv --target tissue --threshold search --cv 10",
    .citations = citations,
    .purposes = MW_CLASSIFIES | MW_TWO_CLASSES,
    MW_USES({MW_HOLDS_WIDE_CLASSES, "--target {target} --cv 10"}),
    .fit = {.work = mw_fc_fit,
            .forms = MW_TAKES_TABLE,
            .abilities = MW_IS_RANDOM | MW_HAS_TARGET | MW_HAS_CV,
            .options = fit_options,
            .options_size = sizeof(mw_fold_change_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_fc_predict,
                .forms = MW_TAKES_TABLE,
                .abilities = MW_HAS_TARGET,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(fold_change)
