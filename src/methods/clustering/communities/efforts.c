#include "methods/clustering/communities/efforts.h"

#include <math.h>

#include "methods/clustering/communities/multilevel.h"
#include "methods/clustering/communities/partition.h"

enum {
    BATCH = 4,          /* runs that join an ensemble at a time */
    LARGEST_BATCH = 32, /* on a small graph, whose runs cost next to nothing */
    ARCS_A_BATCH = 1 << 16,
    CORE_DEPTH = 3, /* ensembles on core groups, on theirs, and so on */
    MOST_CYCLES = 50,
    TOP_RANK = 3,    /* a challenger of rank r is bred from 2^r searches */
    TIES_TO_END = 64 /* challengers in a row that equal the incumbent */
};

/* Runs agree when their core groups have nearly their own modularity. */
static const double AGREEMENT = 0.01;
static const double WORTH_A_CYCLE = 2e-5;
static const double TIE = 1e-9;

/* The first member is what `fast` finds. */
static mw_status learn_on_graph(mw_run *run, const mw_network *network, const void *settings,
                                size_t number, int32_t *cluster)
{
    (void)settings;
    return mw_run_multilevel(run, network, number == 0, cluster);
}

static mw_status learn_on_cores(mw_run *run, const mw_network *network, const void *settings,
                                size_t number, int32_t *cluster)
{
    (void)settings;
    (void)number;
    mw_set_singletons(cluster, network->n);
    return mw_run_cycle(run, network, cluster);
}

static mw_status recombine(mw_run *run, const mw_network *network, const mw_ensemble *parents,
                           int depth, int32_t *child);

/* Recombines the level's partition with new runs on that level. */
static mw_status search_cores(mw_run *run, mw_level *cores, int depth)
{
    const mw_network *network = &cores->network;
    mw_ensemble ensemble = {0};
    mw_solution *incumbent;
    MW_TRY(mw_new_solution(run, network, &incumbent));
    for (int32_t v = 0; v < network->n; v++)
        incumbent->cluster[v] = cores->cluster[v];
    MW_TRY(mw_network_modularity(run, network, incumbent->cluster, &incumbent->modularity));
    MW_TRY(mw_add_member(run, &ensemble, incumbent));
    MW_TRY(mw_grow_ensemble(run, network, (mw_learner){learn_on_cores, NULL}, BATCH, &ensemble));
    return recombine(run, network, &ensemble, depth, cores->cluster);
}

/* A large network must have shrunk well, or the nested searches would each hold a copy of it. */
static bool is_worth_a_search(const mw_network *cores, const mw_network *network)
{
    const size_t n_arcs = mw_count_arcs(cores);
    return cores->n < network->n && (n_arcs < MW_LARGE_ARCS || n_arcs < mw_count_arcs(network) / 3);
}

/* The child is at least as good as the best parent, and may share a parent's memory. */
static mw_status recombine(mw_run *run, const mw_network *network, const mw_ensemble *parents,
                           int depth, int32_t *child)
{
    const size_t mark = mw_mark(run);
    mw_level cores;
    MW_TRY(mw_find_core_groups(run, parents, network->n, &cores.group));
    MW_TRY(mw_enter_level(run, network, mw_best_member(parents)->cluster, &cores));
    if (depth > 0 && is_worth_a_search(&cores.network, network) && !mw_out_of_time(run))
        MW_TRY(search_cores(run, &cores, depth - 1));
    mw_project_level(&cores, network->n, child);
    mw_rewind(run, mark);
    return mw_out_of_time(run) ? MW_OK : mw_run_cycle(run, network, child);
}

static mw_status check_agreement(mw_run *run, const mw_network *network,
                                 const mw_ensemble *ensemble, bool *agrees)
{
    int32_t *core;
    double modularity;
    MW_TRY(mw_find_core_groups(run, ensemble, network->n, &core));
    MW_TRY(mw_network_modularity(run, network, core, &modularity));
    *agrees = mw_best_member(ensemble)->modularity - modularity < AGREEMENT;
    mw_release(run, core);
    return MW_OK;
}

/* Graphs with little structure go on gaining for many cycles. */
static mw_status polish(mw_run *run, const mw_network *network, int32_t *cluster)
{
    double before = -INFINITY, modularity;
    MW_TRY(mw_network_modularity(run, network, cluster, &modularity));
    for (int i = 0; i < MOST_CYCLES && modularity - before > WORTH_A_CYCLE && !mw_out_of_time(run);
         i++) {
        before = modularity;
        MW_TRY(mw_run_cycle(run, network, cluster));
        MW_TRY(mw_network_modularity(run, network, cluster, &modularity));
    }
    return MW_OK;
}

mw_status mw_search_by_default(mw_run *run, const mw_network *network, size_t size,
                               mw_ensemble *ensemble, int32_t *cluster)
{
    const mw_learner learner = {learn_on_graph, NULL};
    const size_t affordable = ARCS_A_BATCH / (mw_count_arcs(network) + (size_t)network->n);
    const size_t first_batch = MW_MAX(MW_MIN(affordable, LARGEST_BATCH), BATCH);
    bool agrees = false;
    MW_TRY(mw_grow_ensemble(run, network, learner, size ? size : first_batch, ensemble));
    MW_TRY(check_agreement(run, network, ensemble, &agrees));
    if (size == 0 && !agrees && !mw_out_of_time(run))
        MW_TRY(mw_grow_ensemble(run, network, learner, BATCH, ensemble));
    MW_TRY(recombine(run, network, ensemble, CORE_DEPTH, cluster));
    return agrees ? MW_OK : polish(run, network, cluster);
}

/* `settings` is the rank: 0 recombines a batch of runs, and any other two of the rank below. */
static mw_status breed(mw_run *run, const mw_network *network, const void *settings, size_t number,
                       int32_t *cluster)
{
    (void)number;
    const int parent_rank = *(const int *)settings - 1;
    const mw_learner learner = {parent_rank < 0 ? learn_on_cores : breed, &parent_rank};
    mw_ensemble parents = {0};
    MW_TRY(mw_grow_ensemble(run, network, learner, parent_rank < 0 ? BATCH : 2, &parents));
    return recombine(run, network, &parents, CORE_DEPTH - 1, cluster);
}

static mw_status challenge(mw_run *run, const mw_network *network, int rank, mw_solution *incumbent,
                           bool *is_tie)
{
    const size_t mark = mw_mark(run);
    mw_ensemble rivals = {0};
    MW_TRY(mw_add_member(run, &rivals, incumbent));
    MW_TRY(mw_grow_ensemble(run, network, (mw_learner){breed, &rank}, 1, &rivals));
    *is_tie = fabs(rivals.member[1]->modularity - incumbent->modularity) < TIE;
    MW_TRY(recombine(run, network, &rivals, CORE_DEPTH - 1, incumbent->cluster));
    mw_rewind(run, mark);
    return mw_network_modularity(run, network, incumbent->cluster, &incumbent->modularity);
}

mw_status mw_keep_improving(mw_run *run, const mw_network *network, double deadline,
                            double seconds_a_search, mw_solution *solution, bool *settled)
{
    MW_TRY(mw_network_modularity(run, network, solution->cluster, &solution->modularity));
    int n_ties = 0;
    for (int round = 0; n_ties < TIES_TO_END; round++) {
        const double began = mw_now();
        int rank = MW_MIN(round / 2, TOP_RANK);
        while (rank >= 0 && began + seconds_a_search * (1 << rank) > deadline)
            rank--;
        if (rank < 0)
            break;
        bool is_tie;
        MW_TRY(challenge(run, network, rank, solution, &is_tie));
        n_ties = is_tie ? n_ties + 1 : 0;
        seconds_a_search = (mw_now() - began) / (1 << rank);
    }
    *settled = n_ties == TIES_TO_END;
    return MW_OK;
}
