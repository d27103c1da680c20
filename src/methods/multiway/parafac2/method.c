#include "methods/multiway/components/preparation.h"
#include "methods/multiway/parafac2/actions.h"
#include "methods/multiway/parafac2/parafac2.h"

#define FIELD(name) MW_FIELD(mw_parafac2_options, name)

static const mw_option option_rows[] = {
    {"rank", "Number of components, or a range such as 1:6", "R", FIELD(rank), .min = 1, .max = 100,
     .required = true},
    {"group",
     "The column or mode that holds the groups, or two of them; in an array, by default the first "
     "mode",
     "COLS", FIELD(common.group), .columns = MW_NAMES_LABEL_COLUMNS},
    {"fitting",
     "Fit the data, or their cross-products; by default indirect only for covariance matrices",
     FIELD(fitting), MW_CHOICES("", "direct", "indirect")},
    {"nonnegative", "Keep these modes non-negative: weights, all, or modes by name or number",
     "MODES", FIELD(nonnegative)},
    {"iterations", "The most iterations for the best start", "N", FIELD(iterations),
     .fallback = "2000", .min = 1},
    MW_PREPARATION_OPTIONS(mw_parafac2_options),
    {0},
};

static const mw_output outputs[] = {
    {"components-N", "The groups' weights, then the rows' scores, then the variables' loadings"},
    {"correlations", "The cosines between the components' scores, the same in every group"},
    {"groups", "Each group's number of rows, fit, and spread on each component"},
    {"starts", "The loss and fit of every start"},
    {"selection", "The fit of each rank of a range"},
    {0},
};

static const mw_output predicted[] = {
    {"predictions", "The new groups' weights"},
    {"groups", "Their number of rows, fit, and spread on each component"},
    {"scores", "The scores of their rows"},
    {0},
};

static const char *const citations[] = {
    "Kiers, H. A. L., ten Berge, J. M. F. and Bro, R. (1999). PARAFAC2 - Part I. A direct fitting "
    "algorithm for the PARAFAC2 model. Journal of Chemometrics 13, 275-294.",
    NULL,
};

const mw_method mw_parafac2_method = {
    .name = "parafac2",
    .title = "PARAFAC2",
    .question =
        "Which components do groups of rows share, and how strongly does each group show them?",
    .example = "examples/shifting_peaks.csv --rank 1:3 --nonnegative all",
    .citations = citations,
    MW_USES({MW_HOLDS_ARRAY, "{layout} --rank 1:3", MW_SPECIAL_CHOICE},
            {MW_HOLDS_MEASUREMENTS, "{layout} --group {group} --rank 2", MW_SPECIAL_CHOICE}),
    .fit = {.work = mw_fit_parafac2,
            .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT |
                         MW_HAS_GROUP,
            .options = option_rows,
            .options_size = sizeof(mw_parafac2_options),
            .outputs = outputs},
    .predict = {.work = mw_predict_parafac2,
                .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
                .abilities = MW_HANDLES_MISSING,
                .options_size = sizeof(mw_common_options),
                .outputs = predicted},
};

MW_DEFINE_TYPED_CALLS(parafac2)
