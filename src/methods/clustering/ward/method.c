#include "methods/clustering/cases/output.h"
#include "methods/clustering/cases/predict.h"
#include "methods/clustering/tree/output.h"
#include "methods/clustering/ward/analysis.h"
#include "methods/clustering/ward/ward.h"

#define FIELD(name) MW_FIELD(mw_ward_options, name)

static const mw_option option_rows[] = {
    MW_K_OPTION(mw_ward_options),
    {"criterion", "The sum of squares, or its logarithmic form for clusters of unequal spread",
     FIELD(criterion), .fallback = "ss", MW_CHOICES("ss", "log")},
    {"distance", "Between the rows of a table: euclidean, or chi-square for a table of counts",
     FIELD(distance), MW_CHOICES("", "euclidean", "chi-square")},
    {"cluster", "With chi-square distances: which side of the table to cluster", FIELD(cluster),
     .fallback = "rows", MW_CHOICES("rows", "columns")},
    {"standardise", "Scale every column to a standard deviation of 1", FIELD(standardise)},
    {"squared", "The dissimilarities are squared distances already", FIELD(squared)},
    {"symmetrise", "Average the two triangles of an asymmetric matrix", FIELD(symmetrise)},
    {"exchange", "Refine the cut, and random partitions, by moving single cases", FIELD(exchange)},
    {"starts", "With --exchange: the cut and random partitions, 10 in all", FIELD(common.starts),
     .min = 1, .max = 1e6},
    {"iterations", "The most sweeps of one exchange", FIELD(iterations), .fallback = "1000",
     .min = 1},
    MW_RESAMPLING_OPTION(mw_ward_options),
    {0},
};

static const mw_output outputs[] = {
    MW_CASE_OUTPUTS,
    MW_TREE_OUTPUTS,
    {"column-branches", "The top of the columns' tree, as the heatmap draws it"},
    {"plane-tree", "The ends of the branches on the principal plane"},
    {"categories", "With chi-square distances: the table's other side on the same plane"},
    {0},
};

static const char *const citations[] = {
    "Mucha, H.-J. (2014). Pairwise data clustering accompanied by validation and visualisation. In "
    "Gaul, W. and others (eds.), German-Japanese Interchange of Data Analysis Results. Springer.",
    "Greenacre, M. J. (1988). Clustering the rows and columns of a contingency table. Journal of "
    "Classification, 5, 39-51.",
    "Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics and "
    "Data Analysis, 52, 258-271.",
    NULL,
};

const mw_method mw_ward_method = {
    .name = "ward",
    .title = "Ward's hierarchical clustering",
    .question = "Which groups within groups do the rows form, and which of them are stable?",
    .example = "examples/banknotes.csv --k 2:6 --bootstrap 250",
    .citations = citations,
    .purposes = MW_CLUSTERS,
    MW_USES({MW_HOLDS_PROXIMITIES, "{layout}"}, {MW_HOLDS_COUNTS, "--distance chi-square"},
            {MW_HOLDS_MEASUREMENTS, "{layout} {scaling}"}, {MW_HOLDS_MEASUREMENTS, "{layout}"},
            {MW_HOLDS_CHECKLIST, "{layout}"}),
    .fit = {.work = mw_analyse_by_ward,
            .forms = MW_TAKES_TABLE | MW_TAKES_PROXIMITIES,
            .abilities = MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT | MW_HAS_BOOTSTRAP |
                         MW_HAS_FREQUENCY_WEIGHTS | MW_READS_COUNTS,
            .options = option_rows,
            .options_size = sizeof(mw_ward_options),
            .outputs = outputs},
    .predict = MW_ASSIGNMENT_ACTION,
};

MW_DEFINE_TYPED_CALLS(ward)
