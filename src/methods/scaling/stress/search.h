/* The best map of several starts, in a given number of dimensions or the best of a range. */
#pragma once

#include "methods/scaling/stress/stress.h"

/* For options with the fields `mw_sizes dims`, `mw_ties ties` and `int iterations`. */
#define MW_MAP_OPTIONS(type)                                                                       \
    {"dims",                                                                                       \
     "The number of dimensions, or a range such as 1:4 to choose from",                            \
     MW_FIELD(type, dims),                                                                         \
     .fallback = "2",                                                                              \
     .min = 1,                                                                                     \
     .max = MW_MOST_DIMS},                                                                         \
        {"ties", "Whether equal proximities may get different distances (primary) or not",         \
         MW_FIELD(type, ties), .fallback = "primary", MW_CHOICES("primary", "secondary")},         \
        {"starts",                                                                                 \
         "Classical scaling, then random maps; by default up to 200, fewer for large data",        \
         MW_FIELD(type, common.starts), .min = 1, .max = 1e6},                                     \
    {                                                                                              \
        "iterations", "The most evaluations of the stress in one start",                           \
            MW_FIELD(type, iterations), .fallback = "2000", .min = 1                               \
    }

#define MW_MAP_ABILITIES (MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT)

typedef struct mw_map {
    /* Centred, on its principal axes. Its objects have a mean square of 1, but at the ratio level
     * the distances are in the units of the proximities. */
    mw_matrix points;
    mw_stress stress;
    mw_shepard shepard;
    mw_best_start starts;
} mw_map;

/* It adds nothing to the result. */
mw_status mw_fit_map(mw_run *run, const mw_scaling *s, size_t dims, int iterations, mw_map *map);

/* The method's main map. It records the number of starts, and for a range adds the table
 * `selection` and a finding. */
mw_status mw_choose_map(mw_run *run, const mw_scaling *s, mw_sizes dims, int iterations,
                        mw_map *map);
