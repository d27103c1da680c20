/* The cells of a table as they were read, before its ways share one set of objects. */
#pragma once

#include "methods/scaling/triads/triads.h"

typedef struct mw_triad_listing {
    int n_ways;
    const char *way_names[MW_TRIAD_WAYS];
    mw_labels levels[MW_TRIAD_WAYS]; /* which the cells' objects index */
    size_t n_cells;
    mw_triad *cells;
    bool is_tally;
} mw_triad_listing;

/* From a table with a column for each way, or for all but the last. If it has no such columns,
 * `n_ways` stays 0. */
mw_status mw_list_triad_rows(mw_run *run, const mw_data *data, const mw_triad_rules *rules,
                             mw_triad_listing *listing);

/* As mw_match_labels, but a label may also be known in another letter case, unless `labels` has
 * that spelling too. */
mw_status mw_match_objects(mw_run *run, mw_labels labels, mw_labels known, int32_t **positions);
