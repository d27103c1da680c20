#include "methods/scaling/indclus/indclus.h"
#include "methods/scaling/sources/analysis.h"

static mw_status analyse(mw_run *run, const mw_data *data, const void *options)
{
    return mw_analyse_sources(run, data, &((const mw_indclus_options *)options)->sources,
                              &mw_indclus_model);
}

static const mw_option rows[] = {
    {.name = "k",
     MW_FIELD(mw_indclus_options, sources.k),
     .fallback = "2:6",
     .min = 1,
     .max = 100,
     .help = "The number of clusters, or a range to choose from"},
    {.name = "dims",
     MW_FIELD(mw_indclus_options, sources.dims),
     .min = 1,
     .max = 50,
     .help = "Also find this many dimensions by INDSCAL, to show beside the clusters"},
    MW_SOURCE_OPTIONS(mw_indclus_options),
    {0},
};

static const mw_output outputs[] = {
    {"memberships", "1 where an object is in a cluster"},
    {"weights", "Each source's weight for every cluster"},
    {"components-N", "With --dims: each object's coordinates"},
    MW_SOURCE_OUTPUTS,
    {0},
};

const mw_method mw_indclus_method = {
    .name = "indclus",
    .title = "INDCLUS",
    .question =
        "Which overlapping clusters do several sources share, and how much does each use them?",
    .example = "examples/state_economies.csv --k 6 --ranks --map examples/states-albers-10m.json",
    .citations =
        (const char *const[]){
            "Carroll, J. D. and Arabie, P. (1983). INDCLUS: an individual differences "
            "generalization of the ADCLUS model and the MAPCLUS algorithm. Psychometrika, 48, "
            "157-169.",
            MW_SPATIAL_SERIES_CITATION, NULL},
    MW_USES({MW_HOLDS_STACK, "{layout}"},
            {MW_HOLDS_ARRAY, "{layout} --time {time}", MW_SPECIAL_CHOICE},
            {MW_HOLDS_SERIES, "--time {time}", MW_SPECIAL_CHOICE}),
    .fit = MW_SOURCE_ACTION(analyse, mw_indclus_options, rows, outputs),
};

MW_DEFINE_TYPED_CALLS(indclus)
