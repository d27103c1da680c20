#include "methods/clustering/communities/tally.h"

#include <string.h>

mw_status mw_new_link_tally(mw_run *run, int32_t n_clusters, mw_link_tally *tally)
{
    MW_NEW(run, tally->link, (size_t)n_clusters);
    MW_NEW_UNSET(run, tally->touched, (size_t)n_clusters + 1);
    return MW_OK;
}

mw_status mw_new_link_tallies(mw_run *run, int32_t n_clusters, bool is_shared,
                              mw_link_tallies *tallies)
{
    *tallies = (mw_link_tallies){n_clusters, .count = is_shared ? (size_t)run->n_threads : 1};
    MW_NEW_UNSET(run, tallies->of_worker, tallies->count);
    MW_NEW(run, tallies->is_zeroed, tallies->count);
    for (size_t worker = 0; worker < tallies->count; worker++) {
        MW_NEW_UNSET(run, tallies->of_worker[worker].link, (size_t)n_clusters);
        MW_NEW_UNSET(run, tallies->of_worker[worker].touched, (size_t)n_clusters + 1);
    }
    return MW_OK;
}

/* Zeroed at its first use, so that threads that are busy elsewhere cost no time or memory. */
mw_link_tally mw_own_link_tally(const mw_run *run, const mw_link_tallies *tallies)
{
    const size_t worker = (size_t)run->worker % tallies->count;
    const mw_link_tally tally = tallies->of_worker[worker];
    if (!tallies->is_zeroed[worker]) {
        memset(tally.link, 0, (size_t)tallies->n_clusters * sizeof *tally.link);
        tallies->is_zeroed[worker] = true;
    }
    return tally;
}
