#include "methods/clustering/communities/search.h"

#include <math.h>

#include "core/result.h"
#include "methods/clustering/communities/efforts.h"
#include "methods/clustering/communities/greedy.h"
#include "methods/clustering/communities/multilevel.h"

/* With the paper's 1 or 2 in the last run too, CGGC stays up to 0.012 below its Table 2. */
enum { FINAL_SAMPLE_SIZE = 2000 };

static int given_or(mw_maybe_integer option, int fallback)
{
    return option.given ? option.value : fallback;
}

static mw_greedy_settings greedy_settings(const mw_network *network,
                                          const mw_communities_options *options)
{
    const int papers_size = (int)fmax(2.0, round(log(network->n)));
    return (mw_greedy_settings){
        .sample_size = given_or(options->sample_size, 0),
        .final_sample_size = given_or(options->final_sample_size, FINAL_SAMPLE_SIZE),
        .ensemble_size = (size_t)given_or(options->ensemble_size, papers_size),
        .iterated = options->algorithm == MW_ALGORITHM_CGGCI,
    };
}

mw_status mw_search_communities(mw_run *run, const mw_network *network,
                                const mw_communities_options *options, mw_ensemble *ensemble,
                                mw_solution **solution)
{
    const mw_greedy_settings greedy = greedy_settings(network, options);
    *ensemble = (mw_ensemble){0};
    MW_TRY(mw_new_solution(run, network, solution));
    int32_t *cluster = (*solution)->cluster;
    if (options->algorithm == MW_ALGORITHM_RG)
        return mw_randomized_greedy(run, network, greedy.sample_size, cluster);
    if (options->algorithm != MW_BY_EFFORT)
        return mw_core_groups_scheme(run, network, &greedy, ensemble, cluster);
    if (options->effort == MW_EFFORT_FAST)
        return mw_run_multilevel(run, network, true, cluster);
    return mw_search_by_default(run, network, (size_t)given_or(options->ensemble_size, 0), ensemble,
                                cluster);
}

static mw_status record_size(mw_run *run, const char *option, size_t size)
{
    return mw_record_option(run, (mw_value){option, MW_VALUE_INTEGER, .number = (double)size});
}

mw_status mw_report_community_search(mw_run *run, const mw_network *network,
                                     const mw_communities_options *options,
                                     const mw_ensemble *ensemble)
{
    const mw_greedy_settings greedy = greedy_settings(network, options);
    const char *how = "one multilevel run of vertex moves, with refinement on every level";
    if (options->algorithm == MW_ALGORITHM_RG) {
        how = "the randomized greedy algorithm (RG)";
    } else if (options->algorithm != MW_BY_EFFORT) {
        MW_TRY(mw_format(run, &how, "the core groups scheme (CGGC%s) on %zu randomized greedy runs",
                         greedy.iterated ? "i" : "", ensemble->count));
        MW_TRY(record_size(run, "final-sample-size", (size_t)greedy.final_sample_size));
    } else if (options->effort != MW_EFFORT_FAST) {
        MW_TRY(
            mw_format(run, &how,
                      "searching the core groups of %zu multilevel runs, and refining the result "
                      "on every level",
                      ensemble->count));
    }
    return mw_add_procedure(run, "Modularity at resolution %g was maximised by %s.",
                            options->resolution, how);
}
