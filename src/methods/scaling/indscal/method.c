#include "methods/scaling/indscal/indscal.h"
#include "methods/scaling/sources/analysis.h"

static mw_status analyse(mw_run *run, const mw_data *data, const void *options)
{
    return mw_analyse_sources(run, data, &((const mw_indscal_options *)options)->sources,
                              &mw_indscal_model);
}

static const mw_option rows[] = {
    {.name = "dims",
     MW_FIELD(mw_indscal_options, sources.dims),
     .fallback = "2",
     .min = 1,
     .max = 50,
     .help = "The number of dimensions, or a range such as 1:5 to choose from"},
    {.name = "k",
     MW_FIELD(mw_indscal_options, sources.k),
     .min = 1,
     .max = 100,
     .help = "Also find this many clusters by INDCLUS, to show beside the dimensions"},
    MW_SOURCE_OPTIONS(mw_indscal_options),
    {0},
};

static const mw_output outputs[] = {
    {"components-N", "1: each object's coordinates in the common space; 2: each source's weights"},
    {"memberships", "With --k: 1 where an object is in a cluster"},
    MW_SOURCE_OUTPUTS,
    {0},
};

const mw_method mw_indscal_method = {
    .name = "indscal",
    .title = "INDSCAL",
    .question = "Which dimensions do several sources share, and how much does each attend to them?",
    .example = "examples/state_economies.csv --dims 3 --map examples/states-albers-10m.json",
    .citations =
        (const char *const[]){
            "Carroll, J. D. and Chang, J.-J. (1970). Analysis of individual differences in "
            "multidimensional scaling via an N-way generalization of Eckart-Young decomposition. "
            "Psychometrika, 35, 283-319.",
            MW_SPATIAL_SERIES_CITATION, NULL},
    MW_USES({MW_HOLDS_STACK, "{layout} --dims 1:4", MW_FIRST_CHOICE},
            {MW_HOLDS_ARRAY, "{layout} --time {time} --dims 1:4", MW_SPECIAL_CHOICE},
            {MW_HOLDS_SERIES, "--time {time} --dims 1:4", MW_SPECIAL_CHOICE}),
    .fit = MW_SOURCE_ACTION(analyse, mw_indscal_options, rows, outputs),
};

MW_DEFINE_TYPED_CALLS(indscal)
