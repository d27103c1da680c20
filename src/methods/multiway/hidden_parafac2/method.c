#include "methods/multiway/hidden_parafac2/hidden_parafac2.h"
#include "methods/multiway/hidden_parafac2/report.h"

#define FIELD(name) MW_FIELD(mw_hidden_parafac2_options, name)

static const mw_option option_rows[] = {
    {"rank", "Number of components, or a range such as 1:4", "R", FIELD(rank), .min = 1, .max = 50,
     .required = true},
    {"k", "Number of classes, or a range such as 1:6", "K", FIELD(k), .min = 1, .max = 100,
     .required = true},
    {"estimator", "Maximum likelihood, or Hong's weighted alternating least squares",
     FIELD(estimator), .fallback = "likelihood", MW_CHOICES("likelihood", "wals")},
    {"fuzziness", "The exponent m of WALS; near 1 is almost crisp", "M", FIELD(fuzziness),
     .fallback = "1.3", .min = 1, .max = 10, .above_min = true},
    {"memberships", "Where WALS starts: a column for each class, or one of class labels", "FILE",
     FIELD(memberships)},
    {"center", "Subtract the means across these modes, given by name or number, or none", "MODES",
     FIELD(center), .fallback = "1"},
    {"scale",
     "After centring, give each level of these modes a root mean square of 1; 2 is a table's "
     "columns",
     "MODES", FIELD(scale)},
    {"exclude", "Drop these levels, as in '1=r5,r17'", "MODE=LABELS", FIELD(exclude)},
    {"iterations", "The most iterations for the best start, and for WALS", "N", FIELD(iterations),
     .fallback = "2000", .min = 1},
    {0},
};

static const mw_output outputs[] = {
    {"memberships", "Each row's membership of each class"},
    {"clusters", "The class of highest membership, and that membership"},
    {"classes", "Each class's size and share"},
    {"weights", "Each component's standard deviation in each class"},
    {"components-N", "The rows' scores, then the loadings of each other mode"},
    {"correlations", "The correlations of the components, the same in every class"},
    {"starts", "The loss of every start"},
    {"selection", "Likelihood and BIC for each rank and K of the ranges"},
    {0},
};

static const mw_output predicted[] = {
    {"predictions", "Each new row's class, and its memberships"},
    {"memberships", "The memberships alone"},
    {"clusters", "The class alone"},
    {"components-N", "The new rows' scores"},
    {0},
};

static const char *const citations[] = {
    "Hong, S. (2006). Hidden Parafac2. Presented at TRICAP 2006, Chania.",
    NULL,
};

const mw_method mw_hidden_parafac2_method = {
    .name = "hidden-parafac2",
    .title = "Hidden Parafac2",
    .question =
        "Do the rows fall into unknown classes that weight the same components differently?",
    .example = "examples/hidden_classes.csv --rank 3 --k 1:4",
    .citations = citations,
    .purposes = MW_CLUSTERS,
    MW_USES({MW_HOLDS_MEASUREMENTS, "{layout} --rank 2 --k 1:4", MW_SPECIAL_CHOICE}),
    .fit = {.work = mw_fit_hidden_parafac2,
            .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
            .abilities = MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT,
            .options = option_rows,
            .options_size = sizeof(mw_hidden_parafac2_options),
            .outputs = outputs},
    .predict = {.work = mw_predict_hidden_parafac2,
                .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
                .options_size = sizeof(mw_common_options),
                .outputs = predicted},
};

MW_DEFINE_TYPED_CALLS(hidden_parafac2)
