#include "methods/clustering/communities/ensemble.h"

#include <string.h>

#include "core/driver.h"
#include "methods/clustering/communities/partition.h"

typedef struct lesson {
    const mw_network *network;
    mw_learner learner;
} lesson;

static size_t solution_size(const mw_network *network)
{
    return sizeof(mw_solution) + (size_t)network->n * sizeof(int32_t);
}

mw_status mw_new_solution(mw_run *run, const mw_network *network, mw_solution **solution)
{
    MW_ASSIGN_OR_RETURN(*solution,
                        mw_allocate(run, &run->scratch, solution_size(network), 1, false));
    return MW_OK;
}

mw_status mw_add_member(mw_run *run, mw_ensemble *ensemble, const mw_solution *solution)
{
    MW_RESIZE(run, ensemble->member, ensemble->count + 1);
    ensemble->member[ensemble->count++] = solution;
    return MW_OK;
}

static mw_status learn_member(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const lesson *task = problem;
    const mw_learner learner = task->learner;
    mw_solution *solution;
    MW_TRY(mw_new_solution(run, task->network, &solution));
    MW_TRY(learner.learn(run, task->network, learner.settings, number, solution->cluster));
    *output = (mw_bytes){solution, solution_size(task->network)};
    return mw_network_modularity(run, task->network, solution->cluster, &solution->modularity);
}

mw_status mw_grow_ensemble(mw_run *run, const mw_network *network, mw_learner learner, size_t count,
                           mw_ensemble *ensemble)
{
    /* A run grows many ensembles, whose members must not share streams. */
    run->random = mw_random_branch(&run->random, "ensemble", 0);
    const mw_tasks tasks = {.name = "ensemble",
                            .first = ensemble->count,
                            .count = count,
                            .work = learn_member,
                            .problem = &(lesson){network, learner}};
    mw_bytes *outputs;
    size_t n_done;
    MW_TRY(mw_collect_tasks(run, &tasks, &outputs, &n_done));
    for (size_t i = 0; i < n_done; i++)
        MW_TRY(mw_add_member(run, ensemble, outputs[i].data));
    return MW_OK;
}

const mw_solution *mw_best_member(const mw_ensemble *ensemble)
{
    const mw_solution *best = ensemble->member[0];
    for (size_t i = 1; i < ensemble->count; i++)
        if (ensemble->member[i]->modularity > best->modularity)
            best = ensemble->member[i];
    return best;
}

mw_status mw_find_core_groups(mw_run *run, const mw_ensemble *ensemble, int32_t n, int32_t **core)
{
    MW_NEW_UNSET(run, *core, (size_t)n);
    memcpy(*core, ensemble->member[0]->cluster, (size_t)n * sizeof **core);
    for (size_t i = 1; i < ensemble->count; i++)
        MW_TRY(mw_overlay_partitions(run, *core, ensemble->member[i]->cluster, n));
    return MW_OK;
}
