#include "methods/scaling/stress/output.h"
#include "methods/scaling/triadic/analysis.h"
#include "methods/scaling/triadic/triadic.h"

#define FIELD(name) MW_FIELD(mw_triadic_options, name)

static const mw_option option_rows[] = {
    {"asymmetry",
     "Average the orders of each triple, also rescale to equal margins, or fit slide vectors",
     FIELD(asymmetry), MW_CHOICES("", "average", "rescale", "slide")},
    {"symmetrise", "The same as --asymmetry average", FIELD(symmetrise)},
    {"triples", "Fit the triples of different objects, or all; by default all if order matters",
     FIELD(triples), MW_CHOICES("", "distinct", "all")},
    {"baskets", "Read a row for each basket, in which any amount above 0 is a presence",
     FIELD(baskets)},
    MW_MAP_OPTIONS(mw_triadic_options),
    {0},
};

static const mw_output outputs[] = {
    MW_MAP_OUTPUTS,
    {"two-way", "The map of the pairs, turned to match that of the triples"},
    {"links", "The lines that join the two maps"},
    {"congruence", "Between the two maps, for each dimension"},
    {"conditional",
     "From baskets: how often two objects occur with a third, without it, and in all"},
    {"marginal", "From baskets: how often two objects occur together"},
    {"rescaling", "With --asymmetry rescale: each object's margin and factor"},
    {"slide-vectors", "With --asymmetry slide: the two shifts"},
    {0},
};

static const char *const citations[] = {
    "Nakayama, A. (2014). Analysis of conditional and marginal association in one-mode three-way "
    "proximity data. In Gaul, W. and others (eds.), German-Japanese Interchange of Data Analysis "
    "Results. Springer.",
    "De Rooij, M. and Gower, J. C. (2003). The geometry of triadic distances. Journal of "
    "Classification, 20, 181-220.",
    "De Rooij, M. and Heiser, W. J. (2000). Triadic distance models for the analysis of asymmetric "
    "three-way proximity data. British Journal of Mathematical and Statistical Psychology, 53, "
    "99-119.",
    NULL,
};

const mw_method mw_triadic_method = {
    .name = "triadic",
    .title = "Triadic scaling",
    .question = "Which map shows what goes together in threes, and do the pairs show it too?",
    .example = "examples/baskets.csv",
    .citations = citations,
    MW_USES({MW_HOLDS_TRIADS, ""}, {MW_HOLDS_BASKETS, "--modes {id},{item}"}),
    .fit = {.work = mw_analyse_triads,
            .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY | MW_TAKES_PROXIMITIES,
            .abilities = MW_MAP_ABILITIES | MW_HAS_FREQUENCY_WEIGHTS,
            .options = option_rows,
            .options_size = sizeof(mw_triadic_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(triadic)
