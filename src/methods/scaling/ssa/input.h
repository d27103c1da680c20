/* The items' correlations, as given or from the answers to a survey, for all and for each group. */
#pragma once

#include "methods/scaling/ssa/ssa.h"
#include "methods/scaling/stress/input.h"

typedef struct mw_items {
    const char *source;
    mw_mode mode;
    mw_proximity kind;
    double *correlations;  /* square; NaN where unknown */
    mw_column_list traits; /* with a row for each item */

    mw_labels groups;
    double *group_correlations; /* a matrix for each group */
    double *group_sizes;        /* people; NULL if the correlations were given */
} mw_items;

mw_status mw_read_items(mw_run *run, const mw_data *data, const mw_ssa_options *options,
                        mw_items *items);

/* Lists, in `kept`, the items of a square matrix that are related to some other. */
size_t mw_list_related_items(const double *correlations, size_t n, int32_t *kept);

/* The rows and columns of the `n_kept` items, and their labels, in new memory. */
mw_status mw_pick_items(mw_run *run, mw_labels all, const double *correlations, const int32_t *kept,
                        size_t n_kept, mw_labels *labels, double **picked);
