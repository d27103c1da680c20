#include "methods/clustering/cases/sizes.h"
#include "methods/clustering/distributions/analysis.h"
#include "methods/clustering/distributions/distributions.h"
#include "methods/clustering/objects/cuts.h"

#define FIELD(name) MW_FIELD(mw_distributions_options, name)

static const mw_option option_rows[] = {
    MW_K_OPTION(mw_distributions_options),
    {"weights", "For histograms: the column with each value's count or share", "COL",
     FIELD(common.weights), .columns = MW_NAMES_VALUE_COLUMNS},
    MW_INFO_OPTION(mw_distributions_options),
    MW_RESAMPLING_OPTION(mw_distributions_options),
    {0},
};

static const mw_output outputs[] = {
    MW_CUT_OUTPUTS,
    {"merges", "For each merge: the pair that decided it, its order probability and its values"},
    {"mean-linkage", "The single-linkage tree of the pairs' means, as SciPy's linkage matrix"},
    {"mean-branches", "The top of that tree, as its dendrogram draws it"},
    {0},
};

static const char *const citations[] = {
    "Matsui, Y., Komiya, Y., Minami, H. and Mizuta, M. (2014). Comparison of two distribution "
    "valued dissimilarities and its application for symbolic clustering. In Gaul, W. and others "
    "(eds.), German-Japanese Interchange of Data Analysis Results. Springer.",
    NULL,
};

const mw_method mw_distributions_method = {
    .name = "distributions",
    .title = "Hierarchical clustering of distribution-valued dissimilarities",
    .question = "Which objects are close, when each pair was measured many times?",
    .example = "examples/round_trips.csv --k 2:6 --bootstrap 100",
    .citations = citations,
    MW_USES({MW_HOLDS_REPEATED_PAIRS, ""}),
    .fit = {.work = mw_analyse_distributions,
            .forms = MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_TIME_LIMIT | MW_HAS_BOOTSTRAP |
                         MW_HAS_FREQUENCY_WEIGHTS,
            .options = option_rows,
            .options_size = sizeof(mw_distributions_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(distributions)
