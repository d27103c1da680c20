#include "methods/clustering/communities/multilevel.h"

#include <string.h>

#include "methods/clustering/communities/moves.h"
#include "methods/clustering/communities/partition.h"

enum {
    MOST_LEVELS = 64,
    /* Pieces hold a few vertices each, so contracting them leaves a dense network nearly all its
     * arcs. Where that costs too much, whole clusters are contracted. */
    DENSE_DEGREE = 8,
    LARGE_ARCS = 1 << 21,
};

mw_status mw_enter_level(mw_run *run, const mw_network *fine, const int32_t *cluster,
                         int32_t n_groups, mw_level *level)
{
    MW_NEW_UNSET(run, level->cluster, (size_t)n_groups);
    mw_set_singletons(level->cluster, n_groups);
    if (cluster) {
        int32_t *some_group; /* of each cluster, which will bear its number */
        MW_NEW_UNSET(run, some_group, (size_t)fine->n);
        for (int32_t v = 0; v < fine->n; v++)
            some_group[cluster[v]] = level->group[v];
        for (int32_t v = 0; v < fine->n; v++)
            level->cluster[level->group[v]] = some_group[cluster[v]];
        mw_release(run, some_group);
    }
    return mw_contract_network(run, fine, level->group, n_groups, &level->network);
}

void mw_leave_level(mw_run *run, const mw_network *fine, const mw_level *level, int32_t *cluster)
{
    for (int32_t v = 0; v < fine->n; v++)
        cluster[v] = level->cluster[level->group[v]];
    mw_release_network(run, &level->network);
    mw_release(run, level->cluster);
}

static bool is_dense(const mw_network *network)
{
    return mw_count_arcs(network) > (size_t)network->n * DENSE_DEGREE;
}

/* Chooses what to contract: pieces, unless they are unwanted or are all single vertices. */
static mw_status find_groups(mw_run *run, const mw_network *network, mw_tour tour,
                             const int32_t *cluster, bool by_pieces, int32_t **group,
                             int32_t *n_groups)
{
    MW_NEW_UNSET(run, *group, (size_t)network->n);
    if (by_pieces) {
        MW_TRY(mw_find_pieces(run, network, tour, cluster, *group));
        MW_TRY(mw_renumber_clusters(run, *group, network->n, n_groups));
        if (*n_groups < network->n)
            return MW_OK;
    }
    memcpy(*group, cluster, (size_t)network->n * sizeof *cluster);
    return mw_renumber_clusters(run, *group, network->n, n_groups);
}

static mw_status cycle(mw_run *run, const mw_network *network, bool by_degree, int depth,
                       int32_t *cluster)
{
    const size_t mark = mw_mark(run);
    const bool by_pieces = mw_count_arcs(network) < LARGE_ARCS || !is_dense(network);
    mw_tour tour;
    mw_level level;
    int32_t n_groups;
    MW_TRY(mw_plan_tour(run, network, by_degree, &tour));
    MW_TRY(mw_move_vertices(run, network, tour, cluster, NULL));
    MW_TRY(find_groups(run, network, tour, cluster, by_pieces, &level.group, &n_groups));
    if (n_groups < network->n && depth < MOST_LEVELS) {
        MW_TRY(mw_enter_level(run, network, cluster, n_groups, &level));
        MW_TRY(cycle(run, &level.network, by_degree, depth + 1, level.cluster));
        mw_leave_level(run, network, &level, cluster);
        MW_TRY(mw_move_vertices(run, network, tour, cluster, NULL));
    }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_run_cycle(mw_run *run, const mw_network *network, int32_t *cluster)
{
    return cycle(run, network, false, 0, cluster);
}

mw_status mw_run_multilevel(mw_run *run, const mw_network *network, bool is_careful,
                            int32_t *cluster)
{
    const size_t mark = mw_mark(run);
    mw_tour tour;
    mw_level level;
    int32_t n_groups;
    mw_set_singletons(cluster, network->n);
    MW_TRY(mw_plan_tour(run, network, is_careful, &tour));
    MW_TRY(mw_move_vertices(run, network, tour, cluster, NULL));
    MW_TRY(find_groups(run, network, tour, cluster, !is_dense(network), &level.group, &n_groups));
    MW_TRY(mw_enter_level(run, network, NULL, n_groups, &level));
    for (int i = 0; i < (is_careful ? 2 : 1); i++)
        MW_TRY(cycle(run, &level.network, is_careful, 1, level.cluster));
    mw_leave_level(run, network, &level, cluster);
    MW_TRY(mw_move_vertices(run, network, tour, cluster, NULL));
    mw_rewind(run, mark);
    return MW_OK;
}
