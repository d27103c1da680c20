/* The input, wide or long, as members with a column of answers for each of their cells. */
#pragma once

#include "core/tensor.h"

typedef struct mw_tsom_survey {
    const mw_data *data;
    int n_modes;
    mw_mode modes[MW_MAX_MODES];
    const mw_column *cells; /* for each combination of the modes after the first, row-major */
    const mw_column *group; /* with a row for each member; may be NULL */
    mw_sets memberships;    /* if there is a `group` */
    mw_column_list annotations;
} mw_tsom_survey;

mw_status mw_tsom_read_survey(mw_run *run, const mw_data *data, mw_tsom_survey *survey);

/* New members. Their other modes are arranged as the fitted ones, whose names and labels are given.
 */
mw_status mw_tsom_read_new_members(mw_run *run, const mw_data *data, const mw_mode *fitted,
                                   int n_modes, mw_tsom_survey *survey);
