#include "methods/clustering/communities/greedy.h"

#include <string.h>

#include "methods/clustering/communities/dendrogram.h"
#include "methods/clustering/communities/moves.h"
#include "methods/clustering/communities/multilevel.h"

/* Where RG begins: at the singletons, or at core groups. */
typedef struct restart {
    int sample_size;
    const mw_level *cores; /* may be NULL */
} restart;

/* RG_Refine (Fig. 6): until no move of one vertex gains. */
static mw_status refine(mw_run *run, const mw_network *network, int32_t *cluster)
{
    mw_tour tour;
    size_t n_moves;
    MW_TRY(mw_plan_tour(run, network, false, &tour));
    do
        MW_TRY(mw_move_vertices(run, network, tour, cluster, &n_moves));
    while (n_moves > 0 && !mw_out_of_time(run));
    mw_release(run, tour.vertex);
    return MW_OK;
}

/* RG(G, C) (Fig. 1). */
static mw_status learn_greedily(mw_run *run, const mw_network *network, const void *settings,
                                size_t number, int32_t *cluster)
{
    (void)number;
    const restart *from = settings;
    if (!from->cores) {
        MW_TRY(mw_cut_greedy_dendrogram(run, network, from->sample_size, cluster));
        return refine(run, network, cluster);
    }
    mw_level own = *from->cores;
    MW_NEW_UNSET(run, own.cluster, (size_t)own.network.n);
    MW_TRY(mw_cut_greedy_dendrogram(run, &own.network, from->sample_size, own.cluster));
    mw_project_level(&own, network->n, cluster);
    return refine(run, network, cluster);
}

mw_status mw_randomized_greedy(mw_run *run, const mw_network *network, int sample_size,
                               int32_t *cluster)
{
    return learn_greedily(run, network, &(restart){sample_size, NULL}, 0, cluster);
}

static mw_status contract_core_groups(mw_run *run, const mw_network *network,
                                      const mw_ensemble *ensemble, mw_level *cores)
{
    MW_TRY(mw_find_core_groups(run, ensemble, network->n, &cores->group));
    return mw_enter_level(run, network, NULL, cores);
}

/* Repeats the ensemble step on the core groups while their modularity rises. */
static mw_status iterate_core_groups(mw_run *run, const mw_network *network,
                                     const mw_greedy_settings *settings, mw_level *cores)
{
    const mw_learner learner = {learn_greedily, &(restart){settings->sample_size, cores}};
    double modularity;
    MW_TRY(mw_network_modularity(run, network, cores->group, &modularity));
    while (!mw_out_of_time(run)) {
        mw_ensemble ensemble = {0};
        mw_level coarser;
        double next;
        MW_TRY(mw_grow_ensemble(run, network, learner, settings->ensemble_size, &ensemble));
        MW_TRY(contract_core_groups(run, network, &ensemble, &coarser));
        for (size_t i = 0; i < ensemble.count; i++)
            mw_release(run, ensemble.member[i]);
        MW_TRY(mw_network_modularity(run, network, coarser.group, &next));
        if (next <= modularity)
            break;
        mw_release_network(run, &cores->network);
        mw_release(run, cores->group);
        *cores = coarser;
        modularity = next;
    }
    return MW_OK;
}

/* CGGC_RG (Fig. 7). */
mw_status mw_core_groups_scheme(mw_run *run, const mw_network *network,
                                const mw_greedy_settings *settings, mw_ensemble *ensemble,
                                int32_t *cluster)
{
    const mw_learner learner = {learn_greedily, &(restart){settings->sample_size, NULL}};
    MW_TRY(mw_grow_ensemble(run, network, learner, settings->ensemble_size, ensemble));
    const size_t mark = mw_mark(run);
    mw_level cores;
    MW_TRY(contract_core_groups(run, network, ensemble, &cores));
    if (settings->iterated)
        MW_TRY(iterate_core_groups(run, network, settings, &cores));
    const restart last = {settings->final_sample_size, &cores};
    MW_TRY(learn_greedily(run, network, &last, 0, cluster));
    if (mw_out_of_time(run))
        memcpy(cluster, mw_best_member(ensemble)->cluster, (size_t)network->n * sizeof *cluster);
    mw_rewind(run, mark);
    return MW_OK;
}
