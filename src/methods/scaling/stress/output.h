/* What every method says about its map. */
#pragma once

#include "core/columns.h"
#include "methods/scaling/stress/search.h"

#define MW_MAP_OUTPUTS                                                                             \
    {"components-1", "Each object's coordinates"},                                                 \
        {"points",                                                                                 \
         "Each object's own stress and share of the whole, and what else is known of it"},         \
        {"shepard",                                                                                \
         "Proximity, distance and disparity, from the most alike; 200,000 rows at most"},          \
        {"transformation", "The curve of the Shepard diagram"},                                    \
        {"selection", "With a range of --dims: the stress of each size"},                          \
    {                                                                                              \
        "starts", "The stress of each start"                                                       \
    }

#define MW_CITE_KRUSKAL                                                                            \
    "Kruskal, J. B. (1964). Multidimensional scaling by optimizing goodness of fit to a "          \
    "nonmetric hypothesis. Psychometrika, 29, 1-27."

/* The tables `components-1` and `points`, the statistics, the first finding and the procedure.
 * `traits` have a row for each object. */
mw_status mw_report_map(mw_run *run, const mw_map *map, mw_column_list traits);

mw_status mw_show_map(mw_run *run, const mw_map *map, mw_column_list traits);

/* The Shepard diagram, the stress of each point, the scree plot of a range, and the starts. */
mw_status mw_report_diagnostics(mw_run *run, const mw_map *map, mw_sizes dims);

typedef enum mw_map_health { MW_SOUND, MW_COLLAPSED, MW_UNDERDETERMINED } mw_map_health;

/* Warns if the map, which `name` names, has collapsed or rests on too few data. */
mw_status mw_warn_of_degeneracy(mw_run *run, const mw_map *map, const char *name,
                                mw_map_health *health);

#define MW_MAP_TITLES(dims)                                                                        \
    {"x-title", .text = "Dimension 1"},                                                            \
    {                                                                                              \
        "y-title", .text = (dims) > 1 ? "Dimension 2" : NULL                                       \
    }

/* The settings of a `map` view whose tables have the columns dim1 to dim`dims`. */
#define MW_MAP_AXES(dims)                                                                          \
    {"x", .text = "dim1"}, {"y", .text = (dims) > 1 ? "dim2" : NULL}, MW_MAP_TITLES(dims),         \
    {                                                                                              \
        "axes", .text = "dim*"                                                                     \
    }
