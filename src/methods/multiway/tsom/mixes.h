/* Whether a group's mix of members differs from that of the rest by more than chance. */
#pragma once

#include "core/columns.h"
#include "methods/multiway/tsom/map.h"

enum { MW_TSOM_PERMUTATIONS = 999 };

/* By group; NaN for a group with no members, or with all of them. */
typedef struct mw_tsom_mix_tests {
    double *distances, *p, *adjusted_p;
} mw_tsom_mix_tests;

mw_status mw_tsom_test_mixes(mw_run *run, const mw_sets *memberships, const mw_tsom_map *members,
                             mw_tsom_mix_tests *tests);
