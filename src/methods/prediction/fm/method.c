#include "methods/prediction/fm/actions.h"
#include "methods/prediction/fm/fm.h"

#define FIELD(field) MW_FIELD(mw_fm_options, field)

static const mw_option fit_options[] = {
    {"solver",
     "Gibbs sampling, gradient descent that learns its regularisation, or plain gradient descent",
     FIELD(solver), MW_CHOICES("mcmc", "sgda", "sgd"), .fallback = "mcmc"},
    {"rank", "Factors for each feature; of a range, the best on held-out rows is kept", FIELD(rank),
     .fallback = "8", .min = 0, .max = MW_FM_MAX_RANK},
    {"epochs",
     "Passes over the data, burn-in included; by default 200 for mcmc, 60 for sgda, and for sgd as "
     "many as suit the held-out rows",
     FIELD(epochs), .min = 1, .max = 1e6},
    {"task", "By default, a target with two values is classified", FIELD(task),
     MW_CHOICES("auto", "regression", "classification"), .fallback = "auto"},
    {"columns", "The predictors; by default all columns but categories that differ in most rows",
     "COLS", FIELD(common.columns), .columns = MW_NAMES_VALUE_COLUMNS},
    {"id", "The column of row labels; by default there is none", "COL", FIELD(common.id),
     .columns = MW_NAMES_LABEL_COLUMNS},
    {"numeric", "Columns that are quantities, though they hold whole numbers", "COLS",
     FIELD(numeric), .columns = MW_NAMES_VALUE_COLUMNS},
    {"categorical", "Columns that are categories, though they hold fractions", "COLS",
     FIELD(categorical), .columns = MW_NAMES_LABEL_COLUMNS},
    {"sets", "Columns whose cells list several categories, as in a|b", "COLS", FIELD(sets),
     .columns = MW_NAMES_LABEL_COLUMNS},
    {"user", "Whom `predict --top` ranks items for; by default `user`, or the first category",
     "COL", FIELD(user), .columns = MW_NAMES_LABEL_COLUMNS},
    {"item", "What is ranked and mapped; by default `item`, or the next category", "COL",
     FIELD(item), .columns = MW_NAMES_LABEL_COLUMNS},
    {"grouping",
     "Learn a regularisation value for each column and factor, for either, or one for all",
     FIELD(grouping), MW_CHOICES("both", "column", "factor", "one"), .fallback = "both"},
    {"penalty", "Of sgda and sgd", FIELD(penalty), MW_CHOICES("l2", "l1", "elastic-net"),
     .fallback = "l2"},
    {"l2", "The L2 value of sgd, and the first one of sgda; by default 0.02", FIELD(l2),
     .max = 1e6},
    {"l1", "The L1 value of sgd, and the first one of sgda; by default 0.001", FIELD(l1),
     .max = 1e6},
    {"step", "The step size of sgda and sgd; by default it suits the length of the rows",
     FIELD(step), .above_min = true, .max = 1e12},
    {"holdout", "The share of rows held out in the early epochs, up to 100,000 rows",
     FIELD(holdout), .fallback = "0.1", .max = 0.5},
    {"equal-noise", "In mcmc regression, give all users one level of noise, not each their own",
     FIELD(equal_noise)},
    {"draws", "The most posterior draws to save", FIELD(draws), .fallback = "100", .min = 1,
     .max = 1e5},
    {"model-size", "The most that the saved draws may take; one is always kept", "MB",
     FIELD(model_size), .fallback = "256", .above_min = true, .max = 1e7},
    {0},
};

static const mw_output fit_outputs[] = {
    {"learning",
     "The RMSE or log loss after each epoch; `held_out` is empty once all rows are used"},
    {"calibration", "Held-out rows in groups by prediction: the mean predicted and observed"},
    {"regularisation", "Prior precisions or L2 values, by column, for the weight and each factor"},
    {"regularisation-l1", "The L1 values, likewise"},
    {"weights", "Each feature's own effect, and how many rows have it"},
    {"items", "The items' factors on their principal axes, commonest item first"},
    {"item-map", "Its first 300 rows, which the report maps"},
    {"selection", "The held-out loss at each rank of a range"},
    {0},
};

static const mw_option predict_options[] = {
    {"level", "The share of targets that the intervals of an mcmc model should cover",
     MW_FIELD(mw_fm_predict_options, level), .fallback = "0.9", .above_min = true, .max = 0.999999},
    {"top", "List this many unseen items for each user in the input, best first",
     MW_FIELD(mw_fm_predict_options, top), .min = 1, .max = 1e9},
    {0},
};

static const mw_output predict_outputs[] = {
    {"predictions", "Each row's prediction, with its interval or the classes' probabilities"},
    {"calibration", "Rows in groups by prediction: the mean predicted and observed"},
    {"top", "The best unseen items for each user"},
    {0},
};

const mw_method mw_fm_method = {
    .name = "fm",
    .title = "Factorization machine",
    .question =
        "What rating or choice should be expected for a new combination of user, item and context?",
    .example = "examples/insteval-train.csv --target rating --columns user,item",
    .citations =
        (const char *const[]){
            "Rendle, S. (2014). Automatic regularization of factorization models. In W. Gaul et "
            "al. "
            "(eds.), German-Japanese Interchange of Data Analysis Results. Springer. "
            "doi:10.1007/978-3-319-01264-3_14",
            "Rendle, S. (2010). Factorization machines. In Proceedings of the 2010 IEEE "
            "International Conference on Data Mining, 995-1000.",
            NULL},
    .purposes = MW_CLASSIFIES | MW_TWO_CLASSES | MW_REGRESSES,
    MW_USES({MW_HOLDS_RATINGS, "--target {target} --columns {id},{item}"},
            {MW_HOLDS_SPARSE_CASES, ""}),
    .fit = {.work = mw_fm_fit,
            .forms = MW_TAKES_TABLE | MW_TAKES_SPARSE,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_TARGET | MW_HAS_TIME_LIMIT,
            .options = fit_options,
            .options_size = sizeof(mw_fm_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_fm_predict,
                .forms = MW_TAKES_TABLE | MW_TAKES_SPARSE,
                .abilities = MW_HANDLES_MISSING | MW_HAS_TARGET,
                .options = predict_options,
                .options_size = sizeof(mw_fm_predict_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(fm)
