/* The search for the least loss, from several starts. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/hiclas/work.h"

/* Start 0 is a quick one, from `known` if that is given. With `n_starts` 0, the search ends once
 * several starts agree on the least loss. */
typedef struct hc_search {
    const hc_problem *problem;
    size_t n_starts;
    const hc_model *known;
} hc_search;

mw_status mw_hc_search(mw_run *run, const hc_search *search, mw_best_start *best);
