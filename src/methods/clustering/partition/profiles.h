/* What the clusters are like on the columns that the method did not use. */
#pragma once

#include "core/columns.h"
#include "methods/clustering/partition/partition.h"

#define MW_PROFILE_OUTPUTS                                                                         \
    {"profiles", "Each cluster's means and shares on the columns that were not used"},             \
    {                                                                                              \
        "effects", "How strongly each of those columns differs between the clusters"               \
    }

typedef struct mw_profiling {
    const mw_data *data;    /* a table */
    mw_column_list columns; /* usually a frame's `unused` */
    const int32_t *rows;    /* optional: the row that describes each unit, if not its own number */
    const double *weights;  /* optional: of each unit */
} mw_profiling;

/* The tables of MW_PROFILE_OUTPUTS, a view and a finding; nothing if no column varies. Text with
 * very many values, such as names, is passed over. */
mw_status mw_report_profiles(mw_run *run, const mw_profiling *source,
                             const mw_partition *partition);
