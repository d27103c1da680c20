/* The group level: equations 8 to 10. */
#pragma once

#include "core/columns.h"
#include "methods/multiway/tsom/learn.h"

typedef struct mw_tsom_groups {
    mw_tsom_map map;               /* a group with no member on the member map is nowhere */
    double *sizes;                 /* members on the member map */
    mw_float_matrix distributions; /* over the member map's nodes, for each group */
    mw_float_matrix v;             /* the same for each node of the group map */
} mw_tsom_groups;

/* Counts each group's members at each node, given every member's node. */
void mw_tsom_tally_groups(const mw_sets *memberships, const int32_t *nodes, size_t n_members,
                          mw_matrix counts);

/* Equation 8. Sets all of `groups` but `v`; they are yet to be placed on their `grid`. */
mw_status mw_tsom_describe_groups(mw_run *run, const mw_sets *memberships,
                                  const mw_tsom_model *model, mw_grid grid, mw_tsom_groups *groups);

/* Sets `v` and the winners. */
mw_status mw_tsom_learn_groups(mw_run *run, const mw_tsom_options *options, mw_tsom_groups *groups);

/* Equations 10 and 9: a new `v` from the present winners, and new winners. */
mw_status mw_tsom_group_epoch(mw_run *run, double sigma, mw_tsom_groups *groups);

/* Equation 9: moves each group to the node of `v` with the least cross-entropy. `counts` has the
 * groups that `v` came from, by node. */
mw_status mw_tsom_place_groups(mw_run *run, const mw_tsom_groups *groups, const double *counts);

/* For each group, its members' mean standardised answer around each node of the item map. */
mw_status mw_tsom_group_answers(mw_run *run, const mw_sets *memberships, const mw_tsom_cube *x,
                                const mw_tsom_model *model, mw_float_matrix *means);
