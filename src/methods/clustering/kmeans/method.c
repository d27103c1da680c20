#include "methods/clustering/cases/output.h"
#include "methods/clustering/cases/predict.h"
#include "methods/clustering/kmeans/analysis.h"
#include "methods/clustering/kmeans/kmeans.h"

#define FIELD(name) MW_FIELD(mw_kmeans_options, name)

static const mw_option option_rows[] = {
    MW_K_OPTION(mw_kmeans_options),
    {"standardise", "Scale every column to a standard deviation of 1", FIELD(standardise)},
    {"weighting", "Learn a weight for each variable, under an entropy penalty or as W-k-means",
     FIELD(weighting), .fallback = "none", MW_CHOICES("none", "entropy", "power")},
    {"lambda", "For entropy: larger keeps fewer variables; 5 over their mean sum of squares",
     FIELD(lambda), .above_min = true, .max = INFINITY},
    {"beta", "For power: the weights' exponent, above 1 or below 0; 2", FIELD(beta), .min = -30,
     .max = 30},
    MW_RESAMPLING_OPTION(mw_kmeans_options),
    {"iterations", "The most rounds of one start", FIELD(iterations), .fallback = "2000", .min = 1},
    {0},
};

static const mw_output outputs[] = {
    MW_CASE_OUTPUTS,
    {"contrasts", "On the 30 variables that differ most: each cluster's mean, as a z-score"},
    {"weights", "With --weighting: each variable's weight, and how much of it is explained"},
    {"path", "With --weighting entropy: the weights for smaller and larger lambda"},
    {0},
};

static const char *const citations[] = {
    "Nishida, Y. (2014). Variable selection in K-means clustering via regularization. In Gaul, W. "
    "and others (eds.), German-Japanese Interchange of Data Analysis Results. Springer.",
    "Huang, J., Ng, M., Rong, H. and Li, Z. (2005). Automated variable weighting in k-means type "
    "clustering. IEEE Transactions on Pattern Analysis and Machine Intelligence, 27, 657-668.",
    "Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics and "
    "Data Analysis, 52, 258-271.",
    NULL,
};

const mw_method mw_kmeans_method = {
    .name = "kmeans",
    .title = "K-means with variable weights",
    .question = "Which groups do the rows form, which variables make them, and are they stable?",
    .example = "examples/iris.csv --k 3 --standardise --weighting entropy --bootstrap 50",
    .citations = citations,
    .purposes = MW_CLUSTERS,
    MW_USES({MW_HOLDS_MEASUREMENTS, "{layout} {scaling} --k 2:8"},
            {MW_HOLDS_MEASUREMENTS, "{layout} --k 2:8"}, {MW_HOLDS_CHECKLIST, "{layout} --k 2:8"}),
    .fit = {.work = mw_analyse_by_kmeans,
            .forms = MW_TAKES_TABLE,
            .abilities = MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT | MW_HAS_BOOTSTRAP |
                         MW_HAS_FREQUENCY_WEIGHTS,
            .options = option_rows,
            .options_size = sizeof(mw_kmeans_options),
            .outputs = outputs},
    .predict = MW_ASSIGNMENT_ACTION,
};

MW_DEFINE_TYPED_CALLS(kmeans)
