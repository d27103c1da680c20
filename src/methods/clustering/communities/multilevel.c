#include "methods/clustering/communities/multilevel.h"

#include <string.h>

#include "methods/clustering/communities/contract.h"
#include "methods/clustering/communities/moves.h"
#include "methods/clustering/communities/partition.h"
#include "methods/clustering/communities/pieces.h"

enum {
    MOST_LEVELS = 64,
    CHEAP_LEVEL_SHARE = 10, /* of the arcs */
};

typedef struct cycle_plan {
    bool by_degree;  /* the tours */
    bool is_settled; /* no single move gains at the start */
    bool is_doubled; /* the next level gets two cycles */
    int depth;
} cycle_plan;

static mw_status inherit_clusters(mw_run *run, int32_t n, const int32_t *cluster, mw_level *level)
{
    int32_t *some_group; /* of each cluster, which will bear its number */
    MW_NEW_UNSET(run, some_group, (size_t)n);
    for (int32_t v = 0; v < n; v++)
        if (level->group[v] < level->network.n)
            some_group[cluster[v]] = level->group[v];
    for (int32_t v = 0; v < n; v++)
        if (level->group[v] < level->network.n)
            level->cluster[level->group[v]] = some_group[cluster[v]];
    mw_release(run, some_group);
    return MW_OK;
}

mw_status mw_enter_level(mw_run *run, const mw_network *fine, const int32_t *cluster,
                         mw_level *level)
{
    int32_t n_groups;
    MW_TRY(mw_number_linked_clusters(run, fine, level->group, &n_groups));
    MW_TRY(mw_contract_network(run, fine, level->group, n_groups, &level->network));
    MW_NEW_UNSET(run, level->cluster, (size_t)n_groups);
    mw_set_singletons(level->cluster, n_groups);
    return cluster ? inherit_clusters(run, fine->n, cluster, level) : MW_OK;
}

void mw_project_level(const mw_level *level, int32_t n, int32_t *cluster)
{
    for (int32_t v = 0; v < n; v++) {
        const int32_t group = level->group[v];
        cluster[v] = group < level->network.n ? level->cluster[group] : group;
    }
}

/* What to contract: pieces, or the clusters if pieces are unwanted or are all single vertices.
 * Pieces hold a few vertices each, so contracting them leaves a dense network nearly all its arcs.
 */
static mw_status find_groups(mw_run *run, const mw_network *network, mw_tour tour,
                             const int32_t *cluster, bool by_pieces, int32_t **group)
{
    MW_NEW_UNSET(run, *group, (size_t)network->n);
    if (by_pieces) {
        MW_TRY(mw_find_pieces(run, network, tour, cluster, *group));
        for (int32_t v = 0; v < network->n; v++)
            if ((*group)[v] != v)
                return MW_OK;
    }
    memcpy(*group, cluster, (size_t)network->n * sizeof *cluster);
    return MW_OK;
}

/* Takes over the level's partition, and moves the vertices of groups that border on another
 * cluster. The rest wait for a neighbour to move. */
static mw_status refine(mw_run *run, const mw_network *network, mw_tour tour, const mw_level *level,
                        int32_t *cluster)
{
    const mw_network coarse = level->network;
    bool *borders;
    MW_NEW(run, borders, (size_t)coarse.n);
    for (int32_t g = 0; g < coarse.n; g++)
        for (uint32_t arc = coarse.start[g]; arc < coarse.start[g + 1] && !borders[g]; arc++)
            borders[g] = level->cluster[coarse.neighbour[arc]] != level->cluster[g];
    int32_t count = 0;
    for (int32_t v = 0; v < network->n && count < tour.count; v++) {
        tour.vertex[count] = v;
        count += level->group[v] < coarse.n && borders[level->group[v]];
    }
    tour.count = count;
    mw_project_level(level, network->n, cluster);
    mw_release_network(run, &coarse);
    return mw_move_vertices(run, network, tour, cluster, NULL);
}

static mw_status cycle(mw_run *run, const mw_network *network, cycle_plan plan, int32_t *cluster)
{
    const size_t mark = mw_mark(run);
    const bool by_pieces = mw_count_arcs(network) < MW_LARGE_ARCS || !mw_is_dense(network);
    mw_tour tour;
    mw_level level;
    MW_TRY(mw_plan_tour(run, network, plan.by_degree, &tour));
    if (!plan.is_settled)
        MW_TRY(mw_move_vertices(run, network, tour, cluster, NULL));
    MW_TRY(find_groups(run, network, tour, cluster, by_pieces, &level.group));
    MW_TRY(mw_enter_level(run, network, cluster, &level));
    if (level.network.n < tour.count && plan.depth < MOST_LEVELS) {
        const cycle_plan below = {.by_degree = plan.by_degree, .depth = plan.depth + 1};
        MW_TRY(cycle(run, &level.network, below, level.cluster));
        if (plan.is_doubled)
            MW_TRY(cycle(run, &level.network, (cycle_plan){.by_degree = true, .is_settled = true},
                         level.cluster));
        MW_TRY(refine(run, network, tour, &level, cluster));
    }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_run_cycle(mw_run *run, const mw_network *network, int32_t *cluster)
{
    return cycle(run, network, (cycle_plan){0}, cluster);
}

/* Searches the level anew, and keeps the better partition. */
static mw_status search_again(mw_run *run, mw_level *level)
{
    const mw_network *network = &level->network;
    int32_t *other;
    double first, second;
    MW_NEW_UNSET(run, other, (size_t)network->n);
    mw_set_singletons(other, network->n);
    MW_TRY(cycle(run, network, (cycle_plan){.by_degree = true}, other));
    MW_TRY(mw_network_modularity(run, network, level->cluster, &first));
    MW_TRY(mw_network_modularity(run, network, other, &second));
    if (second > first)
        level->cluster = other;
    return MW_OK;
}

mw_status mw_run_multilevel(mw_run *run, const mw_network *network, bool is_careful,
                            int32_t *cluster)
{
    const size_t mark = mw_mark(run);
    mw_tour tour;
    mw_level level;
    mw_set_singletons(cluster, network->n);
    MW_TRY(mw_plan_tour(run, network, is_careful, &tour));
    MW_TRY(mw_move_vertices(run, network, tour, cluster, NULL));
    MW_TRY(find_groups(run, network, tour, cluster, !mw_is_dense(network), &level.group));
    MW_TRY(mw_enter_level(run, network, NULL, &level));
    MW_TRY(cycle(run, &level.network,
                 (cycle_plan){.by_degree = is_careful, .is_doubled = is_careful}, level.cluster));
    if (is_careful && mw_count_arcs(&level.network) < mw_count_arcs(network) / CHEAP_LEVEL_SHARE)
        MW_TRY(search_again(run, &level));
    MW_TRY(refine(run, network, tour, &level, cluster));
    mw_rewind(run, mark);
    return MW_OK;
}
