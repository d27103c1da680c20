#include "methods/prediction/conjoint/solution.h"

#define FIELD(field) MW_FIELD(mw_conjoint_options, field)

static const mw_option fit_options[] = {
    {"id", "the column of respondents", "COL", FIELD(common.id), .required = true,
     .columns = MW_NAMES_LABEL_COLUMNS},
    {"target", "the column of ratings", "COL", FIELD(common.target), .required = true,
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"columns",
     "the attributes; by default all columns that vary within respondents, but profile numbers",
     "COLS", FIELD(common.columns), .columns = MW_NAMES_VALUE_COLUMNS},
    {"k", "latent classes; of a range, the number that held-out ratings support", FIELD(k),
     .fallback = "1", .min = 1, .max = MW_CONJOINT_MOST_CLASSES},
    {"linear", "attributes that get one slope, though they have few values", "COLS", FIELD(linear),
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"categorical", "numeric attributes that get a part-worth for each value", "COLS",
     FIELD(categorical), .columns = MW_NAMES_LABEL_COLUMNS},
    {"holdout", "a column that marks holdout profiles, which are predicted and not fitted", "COL",
     FIELD(holdout), .columns = MW_NAMES_VALUE_COLUMNS},
    {"cv", "without --holdout: folds of each respondent's ratings, held out in turn; 0 for none",
     FIELD(common.cv), .fallback = "4", .min = 0, .max = 1000},
    {"chains", "independent chains", FIELD(chains), .fallback = "4", .min = 1, .max = 64},
    {"draws", "that each chain keeps", FIELD(draws), .fallback = "1000", .min = 4, .max = 1e6},
    {"burn-in", "sweeps that each chain discards first", FIELD(burn_in), .fallback = "200",
     .min = 0, .max = 1e6},
    {0},
};

static const mw_output fit_outputs[] = {
    {"partworths", "each respondent's intercept, and a part-worth for each level or a slope"},
    {"memberships", "each respondent's probability of each class"},
    {"clusters", "each respondent's likeliest class"},
    {"importances", "each attribute's mean importance, in the market and in each class"},
    {"respondents", "each respondent's fit (empty if the ratings are all alike) and importances"},
    {"levels", "each level's part-worth in the market, with a 95% interval, and in each class"},
    {"classes", "each class's size, share and most valued level"},
    {"convergence", "each quantity's mean, 95% interval, R-hat and effective sample size"},
    {"trace", "the log-likelihood along each chain"},
    {"selection", "how well each number of classes predicts held-out ratings"},
    {0},
};

static const mw_option predict_options[] = {
    {"id", "the column of respondents; without one, the rows are competing products", "COL",
     MW_FIELD(mw_common_options, id), .columns = MW_NAMES_LABEL_COLUMNS},
    {0},
};

static const mw_output predict_outputs[] = {
    {"predictions", "each row's rating and whose part-worths gave it; for products, their shares"},
    {"partworths", "of new respondents who have ratings"},
    {"memberships", "their probability of each class"},
    {"clusters", "their likeliest class"},
    {0},
};

const mw_method mw_conjoint_method = {
    .name = "conjoint",
    .title = "Hierarchical Bayes conjoint analysis",
    .question = "What is each feature of a product worth to each respondent, and to each segment?",
    .example = "examples/coffee_machines.csv --id respondent --target rating --k 1:4",
    .citations =
        (const char *const[]){
            "Baier, D. (2014). Bayesian methods for conjoint analysis-based predictions: do we "
            "still need latent classes? In W. Gaul et al. (eds.), German-Japanese Interchange of "
            "Data Analysis Results. Springer. doi:10.1007/978-3-319-01264-3_9",
            "Lenk, P. J., DeSarbo, W. S., Green, P. E., and Young, M. R. (1996). Hierarchical "
            "Bayes "
            "conjoint analysis: recovery of partworth heterogeneity from reduced experimental "
            "designs. Marketing Science, 15(2), 173-191.",
            NULL},
    MW_USES({MW_HOLDS_PROFILES, "--id {id} --target {target} --columns {columns} --k 1:4"}),
    .fit = {.work = mw_fit_conjoint,
            .forms = MW_TAKES_TABLE,
            .abilities =
                MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_TARGET | MW_HAS_CV | MW_HAS_TIME_LIMIT,
            .options = fit_options,
            .options_size = sizeof(mw_conjoint_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_predict_conjoint,
                .forms = MW_TAKES_TABLE,
                .abilities = MW_HANDLES_MISSING | MW_HAS_TARGET,
                .options = predict_options,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(conjoint)
