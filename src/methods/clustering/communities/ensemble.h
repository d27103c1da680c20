/* Ensembles of partitions, and their core groups (Geyer-Schulz and Ovelgönne 2014, Sect. 2.2). */
#pragma once

#include "methods/clustering/communities/network.h"

/* It holds no pointers, so it can be a task's output. */
typedef struct mw_solution {
    double modularity;
    int32_t cluster[];
} mw_solution;

mw_status mw_new_solution(mw_run *run, const mw_network *network, mw_solution **solution);

/* Zeroed, it is empty. */
typedef struct mw_ensemble {
    size_t count;
    const mw_solution **member;
} mw_ensemble;

/* Finds the partition for member `number`, which counts from 0. */
typedef struct mw_learner {
    mw_status (*learn)(mw_run *run, const mw_network *network, const void *settings, size_t number,
                       int32_t *cluster);
    const void *settings;
} mw_learner;

/* Borrows the solution. */
mw_status mw_add_member(mw_run *run, mw_ensemble *ensemble, const mw_solution *solution);

/* Adds `count` members, in parallel; after the time limit fewer, but one at least. */
mw_status mw_grow_ensemble(mw_run *run, const mw_network *network, mw_learner learner, size_t count,
                           mw_ensemble *ensemble);

/* The earliest with the highest modularity. */
const mw_solution *mw_best_member(const mw_ensemble *ensemble);

/* The groups of vertices that every member keeps together. */
mw_status mw_find_core_groups(mw_run *run, const mw_ensemble *ensemble, int32_t n, int32_t **core);
