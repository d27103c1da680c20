/* What the commands indscal and indclus share. */
#pragma once

#include "methods/scaling/geography/geography.h"
#include "methods/scaling/sources/model.h"

/* Fits and writes the `leading` model. The other one, if its size was given, adds its objects. */
mw_status mw_analyse_sources(mw_run *run, const mw_data *data, const mw_source_options *options,
                             const mw_source_model *leading);

// clang-format off
#define MW_SOURCE_OPTIONS(type)                                                                    \
    {.name = "time", MW_FIELD(type, sources.time), .placeholder = "COL",                           \
     .columns = MW_NAMES_LABEL_COLUMNS,                                                            \
     .help = "Place x time x variable data: the time, if its name or labels do not show it"},      \
    {.name = "period", MW_FIELD(type, sources.period), .min = 1, .max = 1e6,                       \
     .help = "How many times to pool into a period; by default 5, or 1 if there are under 10"},    \
    {.name = "ranks", MW_FIELD(type, sources.ranks),                                               \
     .help = "Compare the places by their ranks, so that a few extreme ones do not dominate"},     \
    {.name = "map", MW_FIELD(type, sources.map),                                                   \
     .help = "Draw the places on this map, of GeoJSON or TopoJSON"},                               \
    {.name = "map-key", MW_FIELD(type, sources.map_key), .placeholder = "NAME",                    \
     .help = "The map's property that names the places; by default the one that matches most"},    \
    {.name = "symmetrise", MW_FIELD(type, sources.symmetrise),                                     \
     .help = "Average the two triangles of asymmetric matrices"},                                  \
    {.name = "normalise", MW_FIELD(type, sources.normalise),                                       \
     .help = "Give each source's dissimilarities a mean square of 1, so that all count alike"},    \
    {.name = "iterations", MW_FIELD(type, sources.iterations), .fallback = "2000", .min = 1,       \
     .max = 1e8, .help = "The most iterations of one start"}

#define MW_SOURCE_OUTPUTS                                                                          \
    {"sources", "The share of each source that the model explains"},                               \
    {"trajectories", "For place x time x variable data: the weights of each single time"},         \
    {"selection", "For a range of sizes: the fit of each"},                                        \
    {"starts", "The loss of each start"},                                                          \
    MW_GEOGRAPHY_OUTPUTS

#define MW_SOURCE_ACTION(analyse, type, rows, tables)                                              \
    {.work = (analyse), .forms = MW_TAKES_PROXIMITIES | MW_TAKES_ARRAY,                            \
     .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT,           \
     .options = (rows), .options_size = sizeof(type), .outputs = (tables)}
// clang-format on

#define MW_SPATIAL_SERIES_CITATION                                                                 \
    "Tsuji, M., Kageyama, H. and Shimokawa, T. (2014). Three-way data analysis for multivariate "  \
    "spatial time series. In German-Japanese Interchange of Data Analysis Results. Springer."
