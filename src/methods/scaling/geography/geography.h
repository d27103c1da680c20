/* Places on a geographic map. The map is a table with a row for each feature, as the reader of
 * GeoJSON and TopoJSON gives it: columns that may name it, and `geometry` in well-known text. */
#pragma once

#include "core/tensor.h"

typedef struct mw_geography {
    const mw_data *map;
    const mw_column *geometry, *key;
    mw_labels places;
    int32_t *place; /* of each feature, or MW_MISSING_CODE */
    bool *is_drawn; /* each feature: whether it is in the layer that the places were found in */
} mw_geography;

// clang-format off
#define MW_GEOGRAPHY_OUTPUTS                                                                       \
    {"shapes", "With --map: the outlines as they are drawn, simplified"},                          \
    {"unmatched", "With --map: the places that it lacks, if any"}
// clang-format on

/* Finds the places in the column `key` or, if that is NULL, in the one that names the most. Fails
 * if it finds none. */
mw_status mw_match_places(mw_run *run, const mw_data *map, const char *key, mw_labels places,
                          mw_geography *geography);

/* Adds the table `unmatched` with a warning, and the statistic `unmatched_places`. */
mw_status mw_report_unmatched(mw_run *run, const mw_geography *geography);

/* Adds the table `shapes`, and a view with a map for each of the `columns` (a view's list) of
 * `tables`, whose labels are the places. */
mw_status mw_add_geography(mw_run *run, const mw_geography *geography, mw_labels tables,
                           const char *columns, const char *caption);
