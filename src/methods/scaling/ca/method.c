#include "methods/scaling/ca/analysis.h"

#include <math.h>

#define FIELD(name) MW_FIELD(mw_ca_options, name)

static const mw_option option_rows[] = {
    {"dims", "The number of dimensions, or a range to choose from by the elbow", FIELD(dims),
     .fallback = "2", .min = 1, .max = 1e4},
    MW_CATEGORY_OPTIONS(mw_ca_options),
    {"supplementary-rows", "Rows to place on the map without letting them shape it, such as 'F*'",
     "LABELS", FIELD(supplementary_rows)},
    {"supplementary-columns", "The same for columns, or for variables of categories", "COLS",
     FIELD(supplementary_columns)},
    {"ordered",
     "Trajectories to draw: patterns, ranges, variables, 'low|mid|high', rows, columns or none; by "
     "default labels that hold ages or years",
     "LIST", FIELD(ordered)},
    {"sample-size",
     "For the bootstrap and the test: the cases behind percentages or weighted counts",
     FIELD(sample_size), .min = 2, .max = INFINITY},
    MW_LONG_COUNT_OPTIONS,
    {0},
};

static const mw_output outputs[] = {
    {"components-N", "Principal coordinates of the rows (1) and of the columns or categories (2)"},
    {"rows",
     "Each row's coordinates, mass, inertia, quality, contributions and bootstrap variances"},
    {"columns", "The same for each column or category"},
    {"supplementary-rows", "The same for supplementary rows, which contribute nothing"},
    {"supplementary-columns", "The same for supplementary columns"},
    MW_SPECTRUM_OUTPUTS,
    MW_EMPTY_OUTPUTS,
    {0},
};

static const mw_option prediction_rows[] = {
    {"absent", "What an empty cell of a table of counts stands for",
     MW_FIELD(mw_common_options, absent), MW_CHOICES("", "zero")},
    {0},
};

static const mw_output prediction_outputs[] = {
    {"components-N", "Principal coordinates of the new rows"},
    {"rows", "The same, with each row's distance from the centre and its quality"},
    {"columns", "The fitted columns, for the map"},
    MW_EMPTY_OUTPUTS,
    {0},
};

static const char *const citations[] = {
    "Greenacre, M. J. and Blasius, J. (1994). Correspondence Analysis in the Social Sciences. "
    "Academic Press.",
    "Nakai, M. (2014). Socio-economic and gender differences in voluntary participation in Japan. "
    "In Gaul, W. and others (eds.), German-Japanese Interchange of Data Analysis Results. "
    "Springer.",
    NULL,
};

const mw_method mw_ca_method = {
    .name = "ca",
    .title = "Correspondence analysis",
    .question =
        "Which rows go with which columns of a table of counts, or which categories together?",
    .example = "examples/heuer_suicides.csv --bootstrap 200",
    .citations = citations,
    MW_USES({MW_HOLDS_COUNTS, ""}, {MW_HOLDS_LISTED_COUNTS, ""},
            {MW_HOLDS_CATEGORIES, "--multiple"},
            {MW_HOLDS_SURVEY, "--multiple", MW_SPECIAL_CHOICE}),
    .fit = {.work = mw_analyse_correspondence,
            .forms = MW_COUNT_FORMS,
            .abilities = MW_IS_RANDOM | MW_HAS_BOOTSTRAP | MW_HAS_SAMPLING_WEIGHTS |
                         MW_READS_COUNTS | MW_HAS_TIME_LIMIT,
            .options = option_rows,
            .options_size = sizeof(mw_ca_options),
            .outputs = outputs},
    .predict = {.work = mw_place_new_rows,
                .forms = MW_COUNT_FORMS,
                .abilities = MW_READS_COUNTS,
                .options = prediction_rows,
                .options_size = sizeof(mw_common_options),
                .outputs = prediction_outputs},
};

MW_DEFINE_TYPED_CALLS(ca)
