/* Telling proximities from cases by variables, for methods that take both. */
#pragma once

#include "core/proximities.h"

/* True only if nothing speaks for proximities: no option for them, no shape of a matrix, a triangle
 * or a list of pairs, no columns named like rows, and no symmetric corner. */
mw_status mw_holds_cases(mw_run *run, const mw_data *data, bool *holds_cases);

/* The column of text whose labels are mostly `names`, or NULL. */
mw_status mw_find_naming_column(mw_run *run, const mw_data *data, mw_labels names,
                                const mw_column **column);

/* The text columns beside a square matrix, or none. */
static inline mw_column_list mw_traits_beside(const mw_proximities *p)
{
    return p->frame ? p->frame->annotations : (mw_column_list){0};
}

/* Reads with other common options than the run's. */
mw_status mw_read_proximities_as(mw_run *run, const mw_common_options *common, const mw_data *data,
                                 const mw_proximity_rules *rules, mw_proximities *p);
