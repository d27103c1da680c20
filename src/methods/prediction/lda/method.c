#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/lda/actions.h"
#include "methods/prediction/lda/lda.h"

#define FIELD(field) MW_FIELD(mw_lda_options, field)

static const mw_option fit_options[] = {
    MW_REQUIRED_TARGET_OPTION(mw_lda_options),
    {"select", "use every variable, add and remove them one by one, or try all subsets",
     FIELD(select), MW_CHOICES("none", "stepwise", "all"), .fallback = "none"},
    {"most-variables", "the largest subset to select; by default as large as can be searched soon",
     "N", FIELD(most_variables), .min = 1, .max = 1e6},
    {"delete", "try deleting every subset of each class's N most harmful cases", "N",
     FIELD(n_deletable), .fallback = "0", .max = 24},
    {"judge", "the error that both searches lower; `both` keeps the smaller of the two answers",
     FIELD(judge), MW_CHOICES("loo", "folds", "both"), .fallback = "loo"},
    {"favour", "let the searches lower this class's error, with no other's getting worse", "CLASS",
     FIELD(favour)},
    {"prior", "the classes' prior probabilities", FIELD(prior), MW_CHOICES("proportional", "equal"),
     .fallback = "proportional"},
    {"curves", "columns that hold curves: down the rows of each --id, or else along each row",
     "COLS", FIELD(curves), .columns = MW_NAMES_VALUE_COLUMNS},
    {"centre-line", "two or three coordinates, down the rows of each --id: their curvature is used",
     "COLS", FIELD(centre_line), .columns = MW_NAMES_VALUE_COLUMNS},
    {"along", "the position of a row on its curve; by default rows are in order and evenly spaced",
     "COL", FIELD(along), .columns = MW_NAMES_VALUE_COLUMNS},
    {"sections", "how many variables a curve becomes", "N", FIELD(sections), .fallback = "10",
     .min = 1, .max = 200},
    {"summary", "of a curve in each section", FIELD(summary), MW_CHOICES("max", "mean"),
     .fallback = "max"},
    {"intervals", "of a curve's spline; by default two a section, or one for a centre line", "N",
     FIELD(intervals), .min = 1, .max = 400},
    {"cv", "folds of cross-validation; by default 10 after a search, and otherwise none",
     FIELD(common.cv), .min = 2, .max = 1e7},
    MW_REPEATS_OPTION(mw_lda_options),
    {0},
};

static const mw_output fit_outputs[] = {
    {"predictions", "each case's class and posterior probabilities, by the fitted rule"},
    {"leave-one-out", "the same by the rule that was fitted without the case"},
    {"coefficients", "each variable's weight in the discriminants, raw and standardised"},
    {"functions", "each class's linear function; a case goes to the class with the highest"},
    {"scores", "the fitted cases on the discriminants"},
    {"influence", "each case's sample influence on each class's mean score"},
    {"welch", "each variable's class means, and Welch's test of them"},
    {"selection", "the best subset of variables of each size"},
    {"deletions", "the best cases to delete from each class, for each number of them"},
    {"errors", "the error on the training cases, by leave-one-out, and nested"},
    {"sections", "each case's curves, summarised by section"},
    MW_ASSESSMENT_OUTPUTS,
    {0},
};

static const mw_output predict_outputs[] = {
    {"predictions", "each case's class and posterior probabilities"},
    MW_ASSESSMENT_OUTPUTS,
    {0},
};

static const char *const citations[] = {
    "Hayashi, K., Ishioka, F., Raman, B., Sze, D. Y., Suito, H., Ueda, T. and Kurihara, K. (2014). "
    "Assessment of the relationship between native thoracic aortic curvature and endoleak "
    "formation after TEVAR based on linear discriminant analysis. In W. Gaul et al. (eds.), "
    "German-Japanese Interchange of Data Analysis Results. Springer. "
    "doi:10.1007/978-3-319-01264-3_16",
    "Hastie, T., Tibshirani, R. and Friedman, J. (2001). The Elements of Statistical Learning. "
    "Springer.",
    NULL,
};

const mw_method mw_lda_method = {
    .name = "lda",
    .title = "Linear discriminant analysis",
    .question = "Which measurements tell the classes apart, how well, and which cases sway that?",
    .example = "examples/vessels.csv --target outcome --centre-line x,y,z --select stepwise",
    .citations = citations,
    .purposes = MW_CLASSIFIES,
    MW_USES(
        {MW_HOLDS_WIDE_CLASSES, "--target {target} --select stepwise"},
        {MW_HOLDS_CLASSES, "--target {target}", MW_FIRST_CHOICE},
        {MW_HOLDS_PATHS, "--id {id} --target {target} --centre-line {columns} --select stepwise"}),
    .fit = {.work = mw_lda_fit,
            .forms = MW_TAKES_TABLE,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_TARGET | MW_HAS_CV,
            .options = fit_options,
            .options_size = sizeof(mw_lda_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_lda_predict,
                .forms = MW_TAKES_TABLE,
                .abilities = MW_HANDLES_MISSING | MW_HAS_TARGET,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(lda)
