/* The parts of a result from which new members and groups are placed. */
#pragma once

#include "methods/multiway/tsom/groups.h"

typedef struct mw_tsom_saved {
    mw_mode modes[MW_MAX_MODES]; /* the members' has only its name */
    mw_tsom_scaling scaling;
    mw_tsom_model model;                        /* its member map has no points */
    const double *member_counts, *group_counts; /* by node */
    mw_grid group_grid;
    mw_float_matrix group_v; /* without values if no groups were fitted */
} mw_tsom_saved;

mw_status mw_tsom_save(mw_run *run, const mw_tsom_saved *saved);

/* While predicting. */
mw_status mw_tsom_load(mw_run *run, mw_tsom_saved *saved);
