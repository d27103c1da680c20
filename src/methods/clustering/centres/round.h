/* One round of Lloyd's method. The centres lie in groups, and a point keeps a lower bound on its
 * distance to each group, so that it is measured against few of them (Ding and others 2015). */
#pragma once

#include "methods/clustering/centres/distances.h"
#include "methods/clustering/centres/points.h"

enum { MW_MOST_GROUPS = 16, MW_NOWHERE = MW_MISSING_CODE };

/* What a round changes in a cluster: these, then the sum of the offsets from its centre. */
enum { MW_CHANGE_MEMBERS, MW_CHANGE_MASS, MW_CHANGE_ARRIVALS, MW_CHANGE_OFFSETS };

typedef struct mw_lloyd {
    const mw_points *points;
    int32_t *cluster;
    mw_matrix means, changes;
    double *n_members, *mass; /* members that have mass */
    double *drift;            /* of each centre, in the last round */
    double *upper;            /* on each point's distance to its centre */
    /* Groups are runs of `width` centres. Infinitely far targets fill the last one. */
    size_t n_groups, width;
    mw_matrix targets[MW_MOST_GROUPS];
    double most_drift[MW_MOST_GROUPS];
    mw_matrix lower; /* groups by points: on the distance to any centre but the point's own */
} mw_lloyd;

/* `sign` is 1 for joining and -1 for leaving. */
static inline void mw_record_move(const mw_lloyd *state, size_t i, size_t k, double sign,
                                  double *changes)
{
    const double mass = mw_mass(state->points, i);
    double *change = changes + k * state->changes.stride;
    change[MW_CHANGE_MEMBERS] += mass > 0 ? sign : 0;
    change[MW_CHANGE_MASS] += sign * mass;
    change[MW_CHANGE_ARRIVALS] += sign > 0;
    mw_add_offset(sign * mass, mw_row(state->points->rows, i), mw_row(state->means, k),
                  change + MW_CHANGE_OFFSETS, state->means.n_columns);
}

static inline void mw_move_point(const mw_lloyd *state, size_t i, size_t k, double *changes)
{
    if (state->cluster[i] != MW_NOWHERE)
        mw_record_move(state, i, state->cluster[i], -1, changes);
    mw_record_move(state, i, k, 1, changes);
    state->cluster[i] = (int32_t)k;
}

/* An mw_block_sum over the points of an mw_lloyd. A point stays where it is in a tie. */
MW_DECLARE_KERNEL(mw_status, mw_assign_points,
                  (mw_run * run, void *argument, size_t begin, size_t end, double *changes));
