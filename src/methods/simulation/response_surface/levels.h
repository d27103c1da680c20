/* Text columns of two levels, such as steel and carbide, as variables that are 0 or 1. */
#pragma once

#include "core/frame.h"

/* The labels of 0 and of 1; both are empty for a variable that holds numbers. */
typedef struct mw_level_pair {
    const char *label[2];
} mw_level_pair;

static inline bool mw_has_levels(mw_level_pair pair)
{
    return *pair.label[0] != '\0';
}

/* A copy of a table, in which some columns are coded. */
typedef struct mw_coded_table {
    mw_data data;
    mw_column *columns;
    mw_level_pair *levels; /* of each column */
} mw_coded_table;

/* Codes every such column, in sorted order, but for the `targets`, --group and --id. */
mw_status mw_code_two_levels(mw_run *run, const mw_data *data, const char *targets,
                             mw_coded_table *coded);

/* While predicting: codes the `variables` as the fit did. Fails at any other label. */
mw_status mw_code_fitted_levels(mw_run *run, const mw_data *data, mw_labels variables,
                                const mw_level_pair *levels, mw_coded_table *coded);

/* Warns of text columns that look like factors of more levels, and have no role. */
mw_status mw_warn_of_many_levels(mw_run *run, const mw_frame *frame);
