#include "methods/clustering/cases/sizes.h"
#include "methods/clustering/cosa/analysis.h"
#include "methods/clustering/cosa/cosa.h"
#include "methods/clustering/objects/cuts.h"

#define FIELD(name) MW_FIELD(mw_cosa_options, name)

static const mw_option option_rows[] = {
    MW_K_OPTION(mw_cosa_options),
    {"lambda", "How evenly the variables are weighted; by default 0.2 / the number of occasions",
     FIELD(lambda), .min = 0, .max = 1e12},
    {"eta", "How evenly the occasions are weighted; by default 0.2 / the number of variables",
     FIELD(eta), .min = 0, .max = 1e12},
    {"linkage", "Between two clusters: the larger of their dissimilarities, or of their weights",
     FIELD(linkage), .fallback = "max-distance", MW_CHOICES("max-distance", "max-weight")},
    {"start", "The first weights: from each object's neighbours, or from small subclusters",
     FIELD(start), .fallback = "knn", MW_CHOICES("knn", "birch")},
    {"p", "Objects in a neighbourhood, its own included; by default the root of their number",
     FIELD(p), .min = 2},
    {"rounds", "How often the neighbours are found, each time under the latest weights",
     FIELD(rounds), .fallback = "4", .min = 1, .max = 100},
    {"threshold", "With --start birch: the largest mean dissimilarity within a subcluster",
     FIELD(threshold), .min = 0, .max = 1e300},
    {"dissimilarity", "Of two values: their absolute or their squared difference",
     FIELD(dissimilarity), .fallback = "absolute", MW_CHOICES("absolute", "squared")},
    {"scale", "What gets a mean dissimilarity of 1: each variable at each occasion, or over all",
     FIELD(scale), .fallback = "cell", MW_CHOICES("cell", "variable", "none")},
    MW_INFO_OPTION(mw_cosa_options),
    MW_RESAMPLING_OPTION(mw_cosa_options),
    {0},
};

static const mw_output outputs[] = {
    MW_CUT_OUTPUTS,
    {"variable-weights", "Each cluster's weights on the variables, which sum to 1"},
    {"occasion-weights", "Each cluster's weights on the occasions, which sum to 1"},
    {"centres", "Each cluster's mean for each variable and occasion, in the units of the input"},
    {0},
};

static const char *const citations[] = {
    "Tanioka, K. and Yadohisa, H. (2014). Three-mode hierarchical subspace clustering with noise "
    "variables and occasions. In Gaul, W. and others (eds.), German-Japanese Interchange of Data "
    "Analysis Results. Springer.",
    "Friedman, J. H. and Meulman, J. J. (2004). Clustering objects on subsets of attributes. "
    "Journal of the Royal Statistical Society B, 66, 815-849.",
    NULL,
};

const mw_method mw_cosa_method = {
    .name = "cosa",
    .title = "Three-mode hierarchical subspace clustering",
    .question = "Which objects are alike, and on which variables at which occasions?",
    .example = "examples/panel.csv --modes person,item,wave --value value --k 2:6 --bootstrap 50",
    .citations = citations,
    MW_USES({MW_HOLDS_ARRAY, "{layout}", MW_SPECIAL_CHOICE}),
    .fit = {.work = mw_analyse_by_cosa,
            .forms = MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_TIME_LIMIT | MW_HAS_BOOTSTRAP,
            .options = option_rows,
            .options_size = sizeof(mw_cosa_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(cosa)
