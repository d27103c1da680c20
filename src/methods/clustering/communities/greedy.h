/* The algorithms of Geyer-Schulz and Ovelgönne (2014) as published: randomized greedy joining (RG),
 * and the core groups scheme on it, once (CGGC) or while modularity rises (CGGCi). */
#pragma once

#include "methods/clustering/communities/ensemble.h"

typedef struct mw_greedy_settings {
    int sample_size; /* k; 0 for the paper's rule: 1 in the first half of the joins, and then 2 */
    int final_sample_size; /* k for the last run, from the core groups */
    size_t ensemble_size;  /* z */
    bool iterated;
} mw_greedy_settings;

mw_status mw_randomized_greedy(mw_run *run, const mw_network *network, int sample_size,
                               int32_t *cluster);

/* Leaves in `ensemble` the first z runs, which are independent. */
mw_status mw_core_groups_scheme(mw_run *run, const mw_network *network,
                                const mw_greedy_settings *settings, mw_ensemble *ensemble,
                                int32_t *cluster);
