#include "methods/scaling/filters/analysis.h"
#include "methods/scaling/filters/space.h"

#define FIELD(name) MW_FIELD(mw_filters_options, name)

static const mw_option option_rows[] = {
    {"percentile", "The percentile filter: keep the distances up to this percentile; 25",
     FIELD(percentile), .max = 100},
    {"nearest", "The conditional filter: keep so many of each row's and each column's distances",
     FIELD(nearest), .min = 1, .max = 1e9},
    {"k", "Cluster the super-distance matrix by k-means: a number, or a range to choose from",
     FIELD(k), .min = 1, .max = 100000},
    {"cross-term", "The cosine between a dimension's two axes; sqrt-rho gives Nishisato's Table 5",
     FIELD(cross_term), .fallback = "rho", MW_CHOICES("rho", "sqrt-rho")},
    MW_CATEGORY_OPTIONS(mw_filters_options),
    MW_LONG_COUNT_OPTIONS,
    {0},
};

static const mw_output outputs[] = {
    {"distances", "The between-set distances: from each row to each column"},
    {"within-rows", "The distances among the rows"},
    {"within-columns", "The distances among the columns"},
    {"filtered", "The between-set distances that pass the filter; the others are empty"},
    {"links", "The same as a list of pairs"},
    {"minima", "Each row's nearest column, and each column's nearest row"},
    {"clusters", "The group that links join each row and column to; with --k, its k-means cluster"},
    {"classes", "Each cluster's size and members"},
    {"selection", "With a range of --k: the loss of each number of clusters"},
    {"dimensions", "Each dimension's singular value, share of the inertia and discrepancy angle"},
    {"components-N",
     "Principal coordinates of the rows (1) and the columns (2), in all dimensions"},
    MW_EMPTY_OUTPUTS,
    {0},
};

static const char *const citations[] = {
    "Nishisato, S. (2014). Structural representation of categorical data and cluster analysis "
    "through filters. In Gaul, W. and others (eds.), German-Japanese Interchange of Data Analysis "
    "Results. Springer.",
    "Nishisato, S. and Clavel, J. G. (2010). Total information analysis: comprehensive dual "
    "scaling. Behaviormetrika, 57, 15-32.",
    NULL,
};

const mw_method mw_filters_method = {
    .name = "filters",
    .title = "Total information analysis",
    .question =
        "Which rows lie near which columns of a table of counts, with no dimension dropped?",
    .example = "examples/heuer_suicides.csv --k 4",
    .citations = citations,
    MW_USES({MW_HOLDS_COUNTS, ""}, {MW_HOLDS_LISTED_COUNTS, ""}),
    .fit = {.work = mw_analyse_by_filters,
            .forms = MW_COUNT_FORMS,
            .abilities = MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_SAMPLING_WEIGHTS | MW_READS_COUNTS,
            .options = option_rows,
            .options_size = sizeof(mw_filters_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(filters)
