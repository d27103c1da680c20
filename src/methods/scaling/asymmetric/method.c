#include "methods/scaling/asymmetric/analysis.h"

#define FIELD(name) MW_FIELD(mw_asymmetric_options, name)

static const mw_option option_rows[] = {
    {"dims", "The number of dimensions, or a range of which the fewest that hold 90% are kept",
     FIELD(dims), .fallback = "2:8", .min = 1, .max = 1e4},
    {"row-shares", "Divide each row by its total, so that large objects weigh no more than small",
     FIELD(row_shares)},
    {0},
};

static const mw_output outputs[] = {
    {"components-N", "Outward (1) and inward (2) tendencies, of unit length"},
    {"tendencies", "Both for each dimension and object, with its quadrant"},
    {"dominance", "For each pair: which dominates, by what net flow, and each dimension's part"},
    {"net-flows", "The fitted net flows as a matrix: what the row gains from the column"},
    {"standings", "Each object's net gain, and how many others it dominates"},
    {"loyalty", "The diagonal, observed and fitted, and its share of its row"},
    MW_SPECTRUM_OUTPUTS,
    {0},
};

static const char *const citations[] = {
    "Okada, A. (2014). Analysis of asymmetric relationships among soft drink brands. In Gaul, W. "
    "and others (eds.), German-Japanese Interchange of Data Analysis Results. Springer.",
    "Okada, A. and Tsurumi, H. (2012). Asymmetric multidimensional scaling of brand switching "
    "among "
    "margarine brands. Behaviormetrika, 39, 111-126.",
    NULL,
};

const mw_method mw_asymmetric_method = {
    .name = "asymmetric",
    .title = "Asymmetric scaling",
    .question = "Which brands win customers from which, along what lines, and who stays loyal?",
    .example = "examples/switching.csv --row-shares",
    .citations = citations,
    MW_USES({MW_HOLDS_FLOWS, ""}),
    .fit = {.work = mw_analyse_asymmetry,
            .forms = MW_TAKES_PROXIMITIES,
            .abilities = MW_READS_COUNTS,
            .options = option_rows,
            .options_size = sizeof(mw_asymmetric_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(asymmetric)
