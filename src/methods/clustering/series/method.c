#include "methods/clustering/partition/profiles.h"
#include "methods/clustering/partition/stability.h"
#include "methods/clustering/series/actions.h"

#include "methods/clustering/series/weighing.h"
#include <math.h>

#define FIELD(name) MW_FIELD(mw_series_options, name)
#define TIME_OPTION(type)                                                                          \
    {                                                                                              \
        "time", "Long form: the column of times or dates; --id then names the series", "COL",      \
            MW_FIELD(type, time), .columns = MW_NAMES_LABEL_COLUMNS                                \
    }

static const mw_option option_rows[] = {
    {"model", "What sets the classes apart; by default regression for numbers, markov for text",
     FIELD(model),
     MW_CHOICES("", "regression", "autoregressive", "regimes", "markov", "functional")},
    {"k", "How many classes, or a range to choose from", FIELD(k), .fallback = "1:6", .min = 1,
     .max = 200},
    {"partition", "Fit a fixed partition, not a mixture", FIELD(partition)},
    {"criterion", "What chooses among the sizes", FIELD(criterion), .fallback = "bic",
     MW_CHOICES("bic", "icl")},
    TIME_OPTION(mw_series_options),
    {"mean", "The form of a class's mean; by default polynomial, or for autoregressive, constant",
     FIELD(mean),
     MW_CHOICES("", "constant", "polynomial", "fourier", "spline", "wavelet", "trigonometric",
                "free")},
    {"degree", "Of a polynomial; 3, or 1 for regimes", FIELD(degree), .max = 10},
    {"terms", "How many functions a Fourier (7), spline (8), wavelet (16) or principal basis has",
     FIELD(terms), .min = 1, .max = 256},
    {"period", "Of a Fourier basis, in units of time (days for dates); by default the whole span",
     FIELD(period), .above_min = true, .max = INFINITY},
    {"variance", "One for all classes, or for each: constant (default), linear in time, or free",
     FIELD(variance), MW_CHOICES("", "common", "constant", "linear", "free")},
    {"order", "Autoregressive: how many earlier values count (1)", FIELD(order), .max = 100},
    {"cholesky", "Autoregressive: coefficients and a variance for each time", FIELD(cholesky)},
    {"covariates", "Autoregressive, long form: the columns of time-varying covariates", "COLS",
     FIELD(covariates), .columns = MW_NAMES_VALUE_COLUMNS},
    {"regimes", "Regimes: how many each class has (3)", FIELD(regimes), .min = 1,
     .max = MW_MOST_REGIMES},
    {"variant", "Functional: least squares, a truncated expansion (default), or class densities",
     FIELD(variant), MW_CHOICES("", "l2", "expansion", "density")},
    {"basis", "Functional: the functions of the expansion; by default principal components",
     FIELD(basis), MW_CHOICES("", "principal", "polynomial", "fourier", "spline", "wavelet")},
    {"covariance", "Functional: that of the expansion's coefficients; by default by the criterion",
     FIELD(covariance), MW_CHOICES("", "spherical", "common", "class")},
    {"components", "Functional density: principal components of each class (2)", FIELD(components),
     .min = 1, .max = 20},
    {"iterations", "The most for the best start", FIELD(iterations), .fallback = "2000", .min = 2,
     .max = 1e7},
    MW_RESAMPLING_OPTION(mw_series_options),
    {0},
};

static const mw_option predict_rows[] = {TIME_OPTION(mw_series_predict_options), {0}};

static const mw_output fit_outputs[] = {
    {"clusters", "Each series' class and, with --bootstrap, its reliability"},
    {"memberships", "Each series' probability of each class"},
    {"classes", "Each class's size and share"},
    {"coefficients", "Each class's parameters, in the data's units"},
    {"curves", "Each class's mean over time, and a band that holds 95% of its values"},
    {"examples", "A sample of each class's series, as the report draws them"},
    {"regimes", "Regimes: each one's probability and mean over time"},
    {"transitions", "Markov: each class's transition probabilities and counts"},
    {"states", "Markov: the share of each class that is in each state over time"},
    {"scores", "Functional: each series' coefficients in the expansion"},
    {"selection", "With a range for --k: the criteria of each size"},
    {"starts", "The loss of each start"},
    MW_STABILITY_OUTPUTS,
    MW_PROFILE_OUTPUTS,
    {0},
};

static const mw_output predict_outputs[] = {
    {"predictions", "Each new series' class, and its probability of each"},
    {0},
};

static const char *const citations[] = {
    "Bock, H.-H. (2014). Model-based clustering methods for time series. In W. Gaul and others "
    "(eds.), German-Japanese Interchange of Data Analysis Results. Springer.",
    NULL,
};

const mw_method mw_series_method = {
    .name = "series",
    .title = "Model-based clustering of time series",
    .question = "Which kinds of course over time are there, and which series follows which?",
    .example = "examples/chick_weights.csv --time day --value grams --model functional",
    .citations = citations,
    MW_USES({MW_HOLDS_SERIES, "{layout}", MW_FIRST_CHOICE}),
    .fit = {.work = mw_series_fit,
            .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT |
                         MW_HAS_BOOTSTRAP | MW_HAS_SAMPLING_WEIGHTS,
            .options = option_rows,
            .options_size = sizeof(mw_series_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_series_predict,
                .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
                .abilities = MW_HANDLES_MISSING,
                .options = predict_rows,
                .options_size = sizeof(mw_series_predict_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(series)
